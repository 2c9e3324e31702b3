#include "engine/report/csv.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <ostream>

#include "engine/report/printable.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

template <class... Arguments>
void append_digits(std::string& row, Arguments... arguments) {
  std::array<char, 32> digits{};
  row.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr);
}

}  // namespace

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

void CsvWriter::number(std::optional<double> value) {
  if (value) append_digits(row_, *value, std::chars_format::general, 7);
  row_ += ',';
}

void CsvWriter::exact(double value) {
  if (value == std::round(value) && std::abs(value) < 1e18) {
    append_digits(row_, static_cast<long long>(value));
  } else {
    append_digits(row_, value);
  }
  row_ += ',';
}

void CsvWriter::end_row() {
  row_.back() = '\n';
  out_ << row_;
  row_.clear();
}

}  // namespace cyclecast
