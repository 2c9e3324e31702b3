#include "engine/explore/sweep_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/machine/catalogue.hpp"
#include "engine/machine/machine_keys.hpp"
#include "engine/program/choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/settings.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr double largest_whole = 0x1p53;  // Up to here, a double holds every whole number.
constexpr double largest_end = 1e24;      // Beyond any size or figure of a machine, so a slip of the pen.

struct RangeText {
  std::string from, to;
  std::optional<double> count;
  bool logarithmic = false;
};

bool is_whole_number(double value) { return value == std::round(value) && std::abs(value) <= largest_whole; }

RangeText read_range(std::string_view text, bool logarithmic) {
  std::vector<std::string> parts = split(text, ':');
  for (std::string& part : parts) part = trimmed(part);
  if (parts.size() > 2) {
    const std::string steps = lower_case(parts.back());
    const bool is_log = steps == "log" || steps == "logarithmic";
    if (is_log || steps == "lin" || steps == "linear") {
      logarithmic = is_log;
      parts.pop_back();
    }
  }
  if (parts.size() < 2 || parts.size() > 3 || std::ranges::count(parts, "") > 0) {
    throw InputError("this is no range; write FROM:TO:COUNT or FROM:TO:COUNT:log");
  }
  RangeText range{parts[0], parts[1], {}, logarithmic};
  if (parts.size() == 3) {
    range.count = finite_number(parts[2]);
    if (!range.count || *range.count < 1 || *range.count != std::round(*range.count)) {
      throw InputError(fmt::format(
          "'{}' is no number of points; write FROM:TO:COUNT or FROM:TO:COUNT:log, with a COUNT of 1 or more",
          parts[2]));
    }
  }
  return range;
}

// Drops the binary noise of a step, so that 0.1 + 0.2 is 0.3.
double tidied(double value) { return finite_number(fmt::format("{:.12g}", value)).value_or(value); }

SweepAxis with_values(SweepAxis axis, double from, double to, const RangeText& range) {
  axis.logarithmic = range.logarithmic;
  const double low = std::min(from, to), high = std::max(from, to);
  if (axis.logarithmic && low <= 0) throw InputError("logarithmic steps cannot reach zero; start above it");
  if (std::max(std::abs(low), std::abs(high)) > largest_end)
    throw InputError("an end is out of range; check its exponent");
  if (!range.count && !axis.whole) throw InputError("the number of points is missing; write FROM:TO:COUNT");
  const double available = axis.whole || low == high ? high - low + 1 : HUGE_VAL;
  const double count = std::min(range.count.value_or(available), available);
  if (count > most_sweep_points) {
    throw InputError(
        fmt::format("{:.0f} points are past the limit of {}; give a smaller COUNT in FROM:TO:COUNT", count,
                    most_sweep_points));
  }
  if (count == 1) {
    axis.values = {from};
    return axis;
  }
  axis.values = {low};
  for (int i = 1; i < count - 1; ++i) {
    const double share = i / (count - 1);
    const double value = axis.logarithmic ? low * std::pow(high / low, share) : std::lerp(low, high, share);
    axis.values.push_back(axis.whole ? std::max(std::round(value), axis.values.back() + 1) : tidied(value));
  }
  axis.values.push_back(high);
  if (from > to) std::ranges::reverse(axis.values);
  return axis;
}

const MachineKey* find_key(const std::vector<MachineTable>& tables, const std::string& name) {
  for (const MachineTable& table : tables) {
    const std::string prefix = table.path.empty() ? "" : joined(table.path, ".") + ".";
    for (const MachineKey& key : table.keys) {
      const std::string path = folded_key(prefix + std::string(key.name));
      if (name == path || name.starts_with(path + ".")) return &key;
    }
  }
  return nullptr;
}

// Of the first key, if several move together.
struct KeyType {
  Dimension dimension;
  bool counts = false, is_word = false;
};

KeyType type_of(Machine machine, const std::string& keys, const RangeText& range) {
  const std::vector<MachineTable> tables = tables_of(machine);
  const MachineKey* key = find_key(tables, folded_key(trimmed(split(keys, ',').front())));
  if (key == nullptr) {
    (void)overridden(machine, {split(keys, ',').front() + "=" + range.from});  // Refuses a mistyped key.
    // What is left are the port model's keys, which are counts or cycles.
    const auto from = finite_number(range.from), to = finite_number(range.to);
    if (from && to) return {.counts = is_whole_number(*from) && is_whole_number(*to)};
    return {.dimension = dimension_of(Cycles{}), .is_word = !range.count};
  }
  if (const auto* measure = std::get_if<MachineKey::Measure>(&key->target)) return {measure->dimension};
  if (const auto* mix = std::get_if<MachineKey::Mix>(&key->target)) return {mix->dimension};
  const bool counts = std::holds_alternative<MachineKey::Count>(key->target);
  return {.counts = counts, .is_word = !counts && !std::holds_alternative<MachineKey::Number>(key->target)};
}

}  // namespace

std::string SweepAxis::text(double value) const {
  if (!words.empty()) return words[static_cast<std::size_t>(value)];
  return dimension == Dimension{} ? fmt::format("{}", value) : exact_text(value, dimension);
}

SweepAxis size_axis(std::string name, std::string_view range, bool logarithmic) {
  const RangeText parts = read_range(range, logarithmic);
  const double from = parse_size_value(parts.from), to = parse_size_value(parts.to);
  return with_values({.name = std::move(name), .whole = is_whole_number(from) && is_whole_number(to)}, from,
                     to, parts);
}

SweepAxis cores_axis(std::string_view range, bool logarithmic) {
  SweepAxis axis = size_axis("cores", range, logarithmic);
  axis.kind = SweepAxis::Kind::cores;
  constexpr double most_cores = 1e6;  // Keeps the count within an int; the machine has its own limit.
  const auto [fewest, most] = std::ranges::minmax(axis.values);
  if (!axis.whole || fewest < 1 || most > most_cores) throw InputError("give whole numbers of cores, from 1");
  return axis;
}

SweepAxis machine_axis(const Machine& machine, std::string key, std::string_view range, bool logarithmic) {
  const RangeText parts = read_range(range, logarithmic);
  const KeyType type = type_of(machine, key, parts);
  SweepAxis axis{.kind = SweepAxis::Kind::machine_key, .name = std::move(key), .dimension = type.dimension};
  if (type.is_word) {
    axis.values = {0, 1};
    axis.words = {parts.from, parts.to};
    axis.whole = true;
    return axis;
  }
  const auto value_of = [&](const std::string& text) {
    return type.dimension == Dimension{} ? parse_number(text) : parse_value(text, type.dimension);
  };
  const double from = value_of(parts.from), to = value_of(parts.to);
  const bool is_size = type.dimension == dimension_of(Bytes{}) && parts.count;
  axis.whole = (type.counts || is_size) && is_whole_number(from) && is_whole_number(to);
  return with_values(std::move(axis), from, to, parts);
}

}  // namespace cyclecast
