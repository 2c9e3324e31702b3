#include "engine/report/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// In characters on the screen: UTF-8 continuation bytes and colour codes take none.
std::size_t shown_width(std::string_view text) {
  std::size_t width = 0;
  bool in_code = false;
  for (const char c : text) {
    in_code = in_code || c == '\x1b';
    if (!in_code && (c & 0xc0) != 0x80) ++width;
    in_code = in_code && c != 'm';
  }
  return width;
}

}  // namespace

std::string Style::strong(std::string_view text) const {
  return colour ? fmt::format("\x1b[1m{}\x1b[0m", text) : std::string(text);
}

std::string Style::warning(std::string_view text) const {
  return colour ? fmt::format("\x1b[1;33m{}\x1b[0m", text) : std::string(text);
}

void Table::write(std::ostream& out, int indent) const {
  constexpr std::size_t gap = 2;
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], shown_width(row[i]));
  }
  for (const auto& row : rows_) {
    std::string line(indent, ' ');
    for (std::size_t i = 0; i < widths.size(); ++i) {
      if (row.empty()) {
        line.append(widths[i] + (i > 0 ? gap : 0), '-');
      } else if (i < row.size()) {
        const std::string padding(widths[i] - shown_width(row[i]), ' ');
        line += alignment_.at(i) == 'r' ? padding + row[i] : row[i] + padding;
        line.append(gap, ' ');
      }
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << line << '\n';
  }
}

std::string figure(double value) {
  constexpr double negligible = 5e-10;
  const double size = std::abs(value);
  if (size < negligible) return "0";
  return size >= 99.95 && size < 1e7 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string grouped(double count) {
  if (count >= 1e15 || (count < 100 && count != std::round(count))) return figure(count);
  std::string digits = fmt::format("{:.0f}", count);
  for (auto at = std::ssize(digits) - 3; at > (count < 0 ? 1 : 0); at -= 3) digits.insert(at, ",");
  return digits;
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * share); }
std::string factor_text(double gain) { return fmt::format("{:.2f}x", gain); }

void write_wrapped(std::ostream& out, std::string_view lead, std::string_view text) {
  constexpr std::size_t page_width = 100;
  const std::size_t indent = shown_width(lead);
  std::size_t column = indent;
  out << lead;
  for (const std::string& word : split(text, ' ')) {
    if (column > indent && column + 1 + shown_width(word) > page_width) {
      out << '\n' << std::string(indent, ' ');
      column = indent;
    } else if (column > indent) {
      out << ' ';
      ++column;
    }
    out << word;
    column += shown_width(word);
  }
  out << '\n';
}

void write_list(std::ostream& out, std::string_view heading, const std::vector<std::string>& items) {
  if (!items.empty()) out << '\n' << heading << '\n';
  for (const std::string& item : items) write_wrapped(out, "  - ", item);
}

}  // namespace cyclecast
