// Text for a terminal: tables, numbers and emphasis.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace cyclecast {

constexpr double giga = 1e9;

struct Style {
  bool colour = false;

  [[nodiscard]] std::string strong(std::string_view text) const;
  [[nodiscard]] std::string warning(std::string_view text) const;
};

// Columns are as wide as their widest cell.
class Table {
 public:
  // One letter per column: 'l' aligns it left, 'r' right.
  explicit Table(std::string alignment) : alignment_(std::move(alignment)) {}
  // With a rule below the heading.
  Table(std::string alignment, std::vector<std::string> heading)
      : alignment_(std::move(alignment)), rows_{std::move(heading), {}} {}

  // A row may leave out its last cells.
  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  void add_rule() { rows_.emplace_back(); }
  void write(std::ostream& out, int indent = 0) const;

  [[nodiscard]] const std::string& alignment() const { return alignment_; }
  // A rule is an empty row.
  [[nodiscard]] const std::vector<std::vector<std::string>>& rows() const { return rows_; }

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

// About three digits, without an exponent in the usual range or trailing zeros: "0.167", "36.7", "18",
// "1234".
[[nodiscard]] std::string figure(double value);
// "35,976,004".
[[nodiscard]] std::string grouped(double count);
// "1 core", "8 cores".
[[nodiscard]] std::string counted(double count, std::string_view noun);
[[nodiscard]] std::string percent_text(double share);  // "42%"
[[nodiscard]] std::string factor_text(double gain);    // "1.25x"

// Breaks `text` between words. Lines after the first are indented as far as `lead` is long.
void write_wrapped(std::ostream& out, std::string_view lead, std::string_view text);
// After an empty line; nothing if there are no items.
void write_list(std::ostream& out, std::string_view heading, const std::vector<std::string>& items);

}  // namespace cyclecast
