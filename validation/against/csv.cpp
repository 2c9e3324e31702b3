#include "validation/against/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/spirit/home/x3.hpp>
#include <cmath>

#include "engine/support/error.hpp"
#include "engine/support/settings.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

struct CsvRecord {
  std::vector<std::string> cells;
  std::size_t length = 0;  // In the text, with its line end.
  bool open_quote = false;
};

std::string_view first_line(std::string_view text) {
  return text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
}

// RFC 4180, but a quote that does not start its cell is text, as in the flag -DNAME="x".
CsvRecord first_record(std::string_view text, char separator) {
  if (text.starts_with('#') || text.starts_with("\"#")) return {.length = first_line(text).size()};
  namespace x3 = boost::spirit::x3;
  CsvRecord record;
  const auto unclosed = x3::eoi[([&] { record.open_quote = true; })];
  const auto quoted = '"' >> *(~x3::char_('"') | ('"' >> x3::char_('"'))) >> ('"' | unclosed);
  const auto padding = *((x3::lit(' ') | '\t') - separator);
  const auto cell = x3::rule<class Cell, std::string, true>() =
      padding >> -quoted >> *(x3::char_ - separator - '\n');
  const auto* next = text.begin();
  x3::parse(next, text.end(), cell % separator >> -x3::lit('\n'), record.cells);
  record.length = next - text.begin();
  for (std::string& content : record.cells) content = std::string(trimmed(content));
  return record;
}

struct CsvHeader {
  std::vector<std::string> columns;
  char separator = ',';
};

std::optional<CsvHeader> header_in(std::string_view line, const std::vector<std::string>& known_columns) {
  for (const char separator : {',', ';', '\t'}) {
    std::vector<std::string> columns = first_record(line, separator).cells;
    for (std::string& column : columns) {
      column = folded_key(column);
      std::ranges::replace(column, ' ', '_');
    }
    if (std::ranges::find_first_of(columns, known_columns) != columns.end())
      return CsvHeader{columns, separator};
  }
  return {};
}

CsvRow row_of(const CsvRecord& record, const CsvHeader& header, const std::string& file_name, int line) {
  const auto fail = [&](const std::string& problem) {
    throw InputError(fmt::format("{}:{}: {}", file_name, line, problem));
  };
  if (record.open_quote) fail("a quote is never closed; close it");
  std::map<std::string, std::string, std::less<>> cells;
  for (std::size_t i = 0; i < std::max(header.columns.size(), record.cells.size()); ++i) {
    const std::string cell = i < record.cells.size() ? record.cells[i] : "";
    if (i >= header.columns.size()) {
      if (!cell.empty())
        fail("there are more cells than columns; put quotes round a cell that holds the separator");
    } else if (!header.columns[i].empty() && !cells.emplace(header.columns[i], cell).second) {
      fail(fmt::format("the header has two columns '{}'; remove one", header.columns[i]));
    }
  }
  return {file_name, line, std::move(cells), header.separator != ','};
}

}  // namespace

std::string CsvRow::text(std::string_view column) const {
  const auto found = cells_.find(column);
  return found == cells_.end() ? "" : found->second;
}

std::string CsvRow::required(std::string_view column) const {
  std::string cell = text(column);
  if (cell.empty()) fail(fmt::format("there is no '{}'; fill in a column of that name", column));
  return cell;
}

std::optional<double> CsvRow::positive(std::string_view column) const {
  std::string cell = text(column);
  if (const std::string word = lower_case(cell); word.empty() || word == "na" || word == "n/a" || word == "-")
    return {};
  if (const auto comma = cell.find(','); comma != std::string::npos) {
    const bool may_be_thousands = cell.size() - comma == 4 && !cell.starts_with("0,");
    if (decimal_comma_ || !may_be_thousands) cell[comma] = '.';
  }
  const auto number = finite_number(cell);
  constexpr double least = 1e-18, most = 1e18;  // So that no ratio of two overflows.
  if (!number || *number < least || *number > most) {
    fail(fmt::format("{} is '{}'; give a positive number with a decimal point and no unit", column,
                     text(column)));
  }
  return number;
}

std::optional<int> CsvRow::count(std::string_view column) const {
  const auto number = positive(column);
  if (!number) return {};
  if (*number != std::floor(*number) || *number > 1e9)
    fail(fmt::format("{} is '{}'; give a whole number", column, text(column)));
  return static_cast<int>(*number);
}

void CsvRow::fail(std::string_view problem_and_cure) const {
  throw InputError(fmt::format("{}:{}: {}", file_, line_, problem_and_cure));
}

std::vector<CsvRow> parse_csv(std::string_view text, const std::string& file_name,
                              const std::vector<std::string>& known_columns) {
  constexpr std::size_t most_rows = 100'000;
  std::optional<CsvHeader> header;
  std::vector<CsvRow> rows;
  for (int line = 1; !text.empty();) {
    std::size_t length = first_line(text).size();
    if (header) {
      const CsvRecord record = first_record(text, header->separator);
      length = record.length;
      if (record.open_quote || !joined(record.cells, "").empty())
        rows.push_back(row_of(record, *header, file_name, line));
      if (rows.size() > most_rows)
        rows.back().fail(fmt::format("the limit is {} rows; split the table", most_rows));
    } else {
      header = header_in(text.substr(0, length), known_columns);
    }
    line += static_cast<int>(std::ranges::count(text.substr(0, length), '\n'));
    text.remove_prefix(length);
  }
  if (!header) {
    throw InputError(
        fmt::format("{}:1: there is no header; start with the column names, among them one of {}", file_name,
                    joined(known_columns, ", ")));
  }
  return rows;
}

}  // namespace cyclecast
