#include "engine/report/csv.hpp"

#include <fmt/core.h>

#include <ostream>

#include "engine/report/printable.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {

void CsvWriter::text(std::string_view cell) {
  std::string plain = printable(cell);
  if (trimmed(plain).find_first_of("=+-@") == 0) plain.insert(0, "'");
  // In some locales a spreadsheet splits at semicolons too.
  if (plain.find_first_of("\",;") == std::string::npos) {
    row_ += plain;
  } else {
    row_ += '"';
    for (const char c : plain) row_.append(c == '"' ? 2 : 1, c);
    row_ += '"';
  }
  row_ += ',';
}

void CsvWriter::texts(std::initializer_list<std::string_view> cells) {
  for (const std::string_view cell : cells) text(cell);
}

void CsvWriter::number(std::optional<double> value) { row_ += value ? fmt::format("{:.7g},", *value) : ","; }

void CsvWriter::exact(double value) { row_ += fmt::format("{},", value); }

void CsvWriter::end_row() {
  row_.back() = '\n';
  out_ << row_;
  row_.clear();
}

}  // namespace cyclecast
