// CSV (RFC 4180, with LF line ends) that a spreadsheet opens safely.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace cyclecast {

class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  // Text that a spreadsheet would take for a formula gets an apostrophe in front.
  void text(std::string_view cell);
  void texts(std::initializer_list<std::string_view> cells);
  void number(std::optional<double> value);  // Seven digits; an empty cell without a value.
  void exact(double value);
  void end_row();

 private:
  std::ostream& out_;
  std::string row_;
};

}  // namespace cyclecast
