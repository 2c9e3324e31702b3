#include "engine/support/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <vector>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// A unit is its base unit times 10^decimal times 2^binary; exponents keep the conversions exact.
struct UnitName {
  std::string_view name;
  Dimension dimension;
  int decimal = 0, binary = 0;
};

constexpr Dimension in_bytes{.bytes = 1}, in_seconds{.seconds = 1}, in_cycles{.cycles = 1},
    in_flops{.flops = 1}, in_iterations{.iterations = 1},
    in_hertz = dimension_of(Hertz{}), in_bytes_per_second = dimension_of(BytesPerSecond{}),
    in_flops_per_second = dimension_of(FlopsPerSecond{}),
    in_iterations_per_second = dimension_of(IterationsPerSecond{});

// What we write: by dimension, from small to large.
constexpr auto written_units = std::to_array<UnitName>({
    {"B", in_bytes},
    {"KiB", in_bytes, 0, 10},
    {"MiB", in_bytes, 0, 20},
    {"GiB", in_bytes, 0, 30},
    {"TiB", in_bytes, 0, 40},
    {"ns", in_seconds, -9},
    {"us", in_seconds, -6},
    {"ms", in_seconds, -3},
    {"s", in_seconds},
    {"Hz", in_hertz},
    {"kHz", in_hertz, 3},
    {"MHz", in_hertz, 6},
    {"GHz", in_hertz, 9},
    {"B/s", in_bytes_per_second},
    {"kB/s", in_bytes_per_second, 3},
    {"MB/s", in_bytes_per_second, 6},
    {"GB/s", in_bytes_per_second, 9},
    {"TB/s", in_bytes_per_second, 12},
    {"flop/s", in_flops_per_second},
    {"kflop/s", in_flops_per_second, 3},
    {"Mflop/s", in_flops_per_second, 6},
    {"Gflop/s", in_flops_per_second, 9},
    {"Tflop/s", in_flops_per_second, 12},
    {"it/s", in_iterations_per_second},
    {"kit/s", in_iterations_per_second, 3},
    {"Mit/s", in_iterations_per_second, 6},
    {"Git/s", in_iterations_per_second, 9},
    {"cy", in_cycles},
    {"flop", in_flops},
    {"it", in_iterations},
    {"B/cy", dimension_of(BytesPerCycle{})},
    {"B/it", dimension_of(BytesPerIteration{})},
    {"cy/it", dimension_of(CyclesPerIteration{})},
    {"cy/CL", dimension_of(CyclesPerCl{})},
    {"cy/trip", dimension_of(CyclesPerTrip{})},
    {"flop/B", dimension_of(FlopsPerByte{})},
    {"flop/cy", dimension_of(FlopsPerCycle{})},
});

// What we also read, in lower case.
constexpr auto other_units = std::to_array<UnitName>({
    {"k", in_bytes, 0, 10},
    {"kb", in_bytes, 0, 10},
    {"ki", in_bytes, 0, 10},
    {"m", in_bytes, 0, 20},
    {"mb", in_bytes, 0, 20},
    {"mi", in_bytes, 0, 20},
    {"g", in_bytes, 0, 30},
    {"gb", in_bytes, 0, 30},
    {"gi", in_bytes, 0, 30},
    {"tb", in_bytes, 0, 40},
    {"kib/s", in_bytes_per_second, 0, 10},
    {"mib/s", in_bytes_per_second, 0, 20},
    {"gib/s", in_bytes_per_second, 0, 30},
    {"tib/s", in_bytes_per_second, 0, 40},
    {"mbps", in_bytes_per_second, 6},
    {"gbps", in_bytes_per_second, 9},
    {"mflop", in_flops_per_second, 6},  // MFLOPS, once its plural is gone.
    {"gflop", in_flops_per_second, 9},
    {"tflop", in_flops_per_second, 12},
    {"c", in_cycles},
    {"b/c", dimension_of(BytesPerCycle{})},
});

// Long words, and the symbols that stand for them. A word comes before its own beginnings.
constexpr auto unit_words = std::to_array<std::pair<std::string_view, std::string_view>>({
    {" per ", "/"},  {" ", ""},         {"\t", ""},       {"\u00a0", ""},       {"\u202f", ""},
    {"\u00b5", "u"}, {"\u03bc", "u"},   {"nano", "n"},    {"micro", "u"},       {"milli", "m"},
    {"kilo", "k"},   {"mega", "m"},     {"giga", "g"},    {"tera", "t"},        {"bytes", "b"},
    {"byte", "b"},   {"cycles", "cy"},  {"cycle", "cy"},  {"cyc", "cy"},        {"clocks", "cy"},
    {"clock", "cy"}, {"clk", "cy"},     {"seconds", "s"}, {"second", "s"},      {"secs", "s"},
    {"sec", "s"},    {"flops", "flop"}, {"hertz", "hz"},  {"iterations", "it"}, {"iteration", "it"},
});

std::string unit_symbol(std::string_view typed) {
  std::string symbol = lower_case(typed);
  for (const auto& [word, replacement] : unit_words) {
    for (auto at = symbol.find(word); at != std::string::npos; at = symbol.find(word, at)) {
      symbol.replace(at, word.size(), replacement);
    }
  }
  return symbol;
}

std::span<const UnitName> units_of(Dimension dimension) {
  const auto fits = [&](const UnitName& unit) { return unit.dimension == dimension; };
  const auto first = std::ranges::find_if(written_units, fits);
  return {first, std::find_if_not(first, written_units.end(), fits)};
}

std::string unit_choices(Dimension dimension) {
  std::vector<std::string> names;
  for (const UnitName& unit : units_of(dimension)) names.emplace_back(unit.name);
  return (names.size() > 1 ? "one of " : "") + joined(names, ", ");
}

const UnitName* find_unit(const std::string& symbol, Dimension dimension) {
  for (const auto units : {units_of(dimension), std::span<const UnitName>(other_units)}) {
    for (const UnitName& unit : units) {
      if (unit.dimension == dimension && lower_case(unit.name) == symbol) return &unit;
    }
  }
  return nullptr;
}

// Shifts the decimal point in the text, where a multiplication would round: 2.3 * 1e9 is not 2.3e9.
double times_power_of_ten(double value, int exponent) {
  if (exponent == 0) return value;
  std::array<char, 40> buffer{};
  const std::string digits(
      buffer.data(),
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, std::chars_format::scientific).ptr);
  const auto e = digits.find('e');
  if (e == std::string::npos) return value;
  return finite_number(fmt::format("{}e{}", digits.substr(0, e), std::stoi(digits.substr(e + 1)) + exponent))
      .value_or(HUGE_VAL);
}

double to_base_unit(double number, const UnitName& unit) {
  return std::ldexp(times_power_of_ten(number, unit.decimal), unit.binary);
}

double from_base_unit(double value, const UnitName& unit) {
  return std::ldexp(times_power_of_ten(value, -unit.decimal), -unit.binary);
}

// The largest unit in which the value is at least `least`.
UnitName unit_for(double value, Dimension dimension, double least) {
  const auto units = units_of(dimension);
  if (units.empty()) return {};
  UnitName chosen = units.front();
  for (const UnitName& unit : units) {
    const bool is_base = unit.decimal == 0 && unit.binary == 0;
    if (value == 0 ? is_base : std::abs(from_base_unit(value, unit)) >= least) chosen = unit;
  }
  return chosen;
}

std::size_t number_length(std::string_view text) {
  const auto digits_from = [&](std::size_t from) {
    return std::min(text.find_first_not_of("0123456789.,_+-", from), text.size());
  };
  const std::size_t end = digits_from(0);
  const bool has_exponent = end < text.size() && (text[end] == 'e' || text[end] == 'E');
  return has_exponent && digits_from(end + 1) > end + 1 ? digits_from(end + 1) : end;
}

double quantity_number(std::string digits, std::string_view whole) {
  std::erase(digits, '_');
  if (const auto comma = digits.find(','); comma != std::string::npos) {
    if (digits.size() - comma > 3 && !digits.starts_with("0,")) {
      throw InputError(fmt::format(
          "the comma in '{}' may mark decimals or thousands; use a decimal point and no separators", whole));
    }
    digits[comma] = '.';
  }
  const auto number = finite_number(digits);
  if (!number) throw InputError(fmt::format("'{}' does not start with a finite number; write one", whole));
  if (*number < 0) throw InputError(fmt::format("'{}' is negative; give a positive value", whole));
  return *number;
}

}  // namespace

std::optional<double> finite_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return {};
  return number;
}

double parse_value(std::string_view text, Dimension dimension) {
  text = trimmed(text);
  const std::size_t length = number_length(text);
  const double number = quantity_number(std::string(text.substr(0, length)), text);
  const std::string_view typed = trimmed(text.substr(length));
  if (typed.empty()) throw InputError(fmt::format("'{}' has no unit; add {}", text, unit_choices(dimension)));
  if (dimension == in_bytes_per_second &&
      (typed.starts_with("Gb/") || typed.starts_with("Mb/") || typed == "Gbps" || typed == "Mbps")) {
    throw InputError(fmt::format("'{}' may mean bits or bytes; give bytes, as GB/s or MB/s", text));
  }
  const UnitName* unit = find_unit(unit_symbol(typed), dimension);
  if (unit == nullptr) {
    throw InputError(fmt::format("'{}' has the wrong unit; use {}", text, unit_choices(dimension)));
  }
  const double value = to_base_unit(number, *unit);
  constexpr double least = 1e-18, most = 1e24;  // Products and ratios of such values stay finite.
  if (value > most || (value != 0 && value < least)) {
    throw InputError(fmt::format("'{}' is out of range; check the exponent and the unit", text));
  }
  return value;
}

std::string exact_text(double value, Dimension dimension) {
  UnitName unit = unit_for(value, dimension, 1);
  // A value of 17 digits may not survive the shift of its decimal point.
  if (to_base_unit(from_base_unit(value, unit), unit) != value) unit = unit_for(0, dimension, 1);
  return fmt::format("{} {}", from_base_unit(value, unit), unit.name);
}

std::string rounded_text(double value, Dimension dimension) {
  const UnitName unit = unit_for(value, dimension, 0.9995);  // With three digits, this rounds to 1.
  const double number = from_base_unit(value, unit);
  const bool is_whole = std::abs(number) >= 99.95 && std::abs(number) < 1e9;
  return is_whole ? fmt::format("{:.0f} {}", number, unit.name) : fmt::format("{:.3g} {}", number, unit.name);
}

}  // namespace cyclecast
