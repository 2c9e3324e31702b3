#include <fmt/core.h>

#include <algorithm>
#include <boost/tokenizer.hpp>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>
#include <utility>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "network.hpp"

namespace kernels::mgb {
namespace {

using cyclecast::InputError;

constexpr std::size_t most_table_rows = 1000, most_tributaries = 100;

std::vector<std::string> fields_of(const std::string& line) {
  const boost::escaped_list_separator<char> commas(/*escape=*/"", ",", "\"");
  std::vector<std::string> fields;
  for (const std::string& field : boost::tokenizer<boost::escaped_list_separator<char>>(line, commas))
    fields.emplace_back(cyclecast::trimmed(field));
  return fields;
}

class Record {
 public:
  Record(std::string place, const std::vector<std::string>& columns, const std::vector<std::string>& fields)
      : place_(std::move(place)) {
    if (fields.size() != columns.size()) {
      fail(fmt::format("{} fields under {} columns; decimals take a point, and lists take spaces",
                       fields.size(), columns.size()));
    }
    for (std::size_t k = 0; k < columns.size(); ++k) fields_[columns[k]] = fields[k];
  }

  [[noreturn]] void fail(const std::string& problem) const { throw InputError(place_ + ": " + problem); }
  [[nodiscard]] const std::string& text(const std::string& column) const { return fields_.at(column); }

  [[nodiscard]] std::vector<double> numbers(const std::string& column) const {
    std::vector<double> values;
    std::istringstream words(text(column));
    for (std::string word; words >> word;) {
      const char* last = word.data() + word.size();
      const auto [end, error] = std::from_chars(word.data() + (word[0] == '+'), last, values.emplace_back());
      if (error != std::errc{} || end != last || !std::isfinite(values.back())) {
        fail(fmt::format("'{}' under {} is not a number; write it like 12.5", word, column));
      }
    }
    return values;
  }

  [[nodiscard]] double number(const std::string& column) const {
    const std::vector<double> values = numbers(column);
    if (values.size() != 1) fail(fmt::format("{} is '{}'; give one number", column, text(column)));
    return values[0];
  }

  [[nodiscard]] double positive(const std::string& column) const {
    const double value = number(column);
    if (value <= 0) fail(fmt::format("{} is {}; it must be above 0", column, value));
    return value;
  }

 private:
  std::string place_;
  std::map<std::string, std::string> fields_;
};

std::vector<std::string> columns_of(const std::string& place, const std::string& header) {
  std::vector<std::string> columns = fields_of(cyclecast::lower_case(header));
  for (const char* name : {"id", "down", "length", "width", "roughness", "inflow", "depth", "outflow",
                           "slope", "levels", "areas"}) {
    const auto count = std::count(columns.begin(), columns.end(), name);
    if (count != 1) {
      throw InputError(
          fmt::format("{}: the header has {} columns named '{}'; name each once, separated by commas", place,
                      count, name));
    }
  }
  return columns;
}

std::vector<Record> records_of(const std::string& path) {
  std::vector<Record> records;
  std::vector<std::string> columns;
  int number = 0;
  for (const std::string& line : cyclecast::split(cyclecast::read_text(path), '\n')) {
    const std::string place = fmt::format("{}:{}", path, ++number);
    const std::size_t start = line.find_first_not_of(", \t");
    if (start == std::string::npos || line[start] == '#') continue;
    if (columns.empty()) {
      columns = columns_of(place, line);
    } else {
      records.emplace_back(place, columns, fields_of(line));
    }
  }
  if (records.empty()) throw InputError(path + ": no catchments; give a header and a line for each");
  return records;
}

Catchment catchment_of(const Record& record) {
  Catchment c{.length = record.positive("length"),
              .width = record.positive("width"),
              .roughness = record.positive("roughness"),
              .inflow = record.number("inflow"),
              .depth = record.positive("depth"),
              .outflow = record.number("outflow"),
              .levels = record.numbers("levels"),
              .areas = record.numbers("areas")};
  if (c.levels.size() != c.areas.size() || c.levels.size() < 2 || c.levels.size() > most_table_rows) {
    record.fail(fmt::format("{} levels and {} areas; give the same number of each, from 2 to {}",
                            c.levels.size(), c.areas.size(), most_table_rows));
  }
  if (std::ranges::adjacent_find(c.levels, std::greater_equal{}) != c.levels.end()) {
    record.fail("the levels do not rise; start at the river bed and go up");
  }
  if (std::ranges::min(c.areas) <= 0)
    record.fail("an area is not above 0; at the bed it is length times width");
  return c;
}

// Takes catchments off the tree from its headwaters down. Any that remain lie on a loop.
void check_tree(const Network& network, const std::vector<Record>& records) {
  std::vector<std::size_t> tributaries(records.size());
  for (const Catchment& c : network.catchments) {
    if (c.down >= 0 && ++tributaries[c.down] > most_tributaries) {
      records[c.down].fail(
          fmt::format("more than {} catchments drain into this one; split it", most_tributaries));
    }
  }
  std::vector<bool> taken(records.size());
  for (int start = 0; start < records.size(); ++start) {
    for (int i = start; i >= 0 && !taken[i] && tributaries[i] == 0;) {
      taken[i] = true;
      i = network.catchments[i].down;
      if (i >= 0) --tributaries[i];
    }
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (!taken[i])
      records[i].fail("this catchment drains back into itself; leave `down` empty at the outlet");
  }
}

}  // namespace

Network read_network(const std::string& path) {
  const std::vector<Record> records = records_of(path);
  std::map<std::string, int> by_id;
  for (const Record& record : records) {
    if (record.text("id").empty() || !by_id.emplace(record.text("id"), by_id.size()).second) {
      record.fail(
          fmt::format("the id '{}' is empty or taken; give each catchment its own", record.text("id")));
    }
  }
  Network network;
  bool has_outlet = false;
  for (const Record& record : records) {
    Catchment& c = network.catchments.emplace_back(catchment_of(record));
    const std::string& down = record.text("down");
    if (by_id.contains(down)) {
      c.down = by_id.at(down);
    } else if (!down.empty() && down != "-1") {
      record.fail(fmt::format("no catchment has the id '{}'; leave `down` empty at the outlet", down));
    } else if (std::exchange(has_outlet, true)) {
      record.fail("a second outlet; give each basin its own file");
    } else {
      network.outlet_slope = record.number("slope");
    }
  }
  check_tree(network, records);
  return network;
}

}  // namespace kernels::mgb
