// One HTML page that needs no other file, no network and no script. Whatever text it is given stays text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/report/layout.hpp"
#include "engine/report/plot/chart.hpp"

namespace cyclecast {

class Page {
 public:
  explicit Page(std::string_view title);

  // The answer, and what a reader needs to understand it.
  void verdict(std::string_view answer, const std::vector<std::string>& sentences);
  void heading(std::string_view text);
  void subheading(std::string_view text);
  void paragraph(std::string_view text);
  void warning(std::string_view text);
  void list(const std::vector<std::string>& items);
  void preformatted(std::string_view text);
  void table(const Table& table);  // Its first row is the heading.
  // The first column that aligns left is code. Marked rows stand out.
  void listing(const Table& table, const std::vector<std::size_t>& marked_rows);
  void picture(const plot::Chart& chart, std::string_view caption = {});  // Runs gnuplot.

  // What follows, up to end_fold(), is behind a line that the reader can click.
  void begin_fold(std::string_view summary, bool open = false);
  void end_fold();

  struct Bar {
    std::string name;
    double length = 0;  // From 0 to 1.
    std::string time, share, nature;
  };
  void begin_bar(const Bar& bar);  // A fold too.

  [[nodiscard]] std::string html() const;

 private:
  void element(std::string_view tag, std::string_view text, std::string_view attributes = {});
  void rows(const Table& table, const std::vector<std::size_t>& marked_rows, std::size_t code_column);

  std::string title_, body_;
};

}  // namespace cyclecast
