#include "engine/program/choices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <array>
#include "engine/support/error.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr double largest_figure = 1e15;  // Doubles hold whole numbers up to 9e15.

std::string_view line_part(std::string_view key) { return key.substr(key.rfind(':') + 1); }

// Whether a key such as "7" or "a.c:7" stands for the same line as "a.c:7".
bool covers(const std::string& key, const std::string& other) {
  const std::vector<std::string> parts = split(other, ':');
  const auto line = parts.size() > 1 ? finite_number(parts[1]) : std::nullopt;
  return line && names_position(key, {parts[0], static_cast<int>(*line)});
}

}  // namespace

double parse_number(std::string_view text) {
  if (const auto value = finite_number(text)) return *value;
  throw InputError(fmt::format("'{}' is not a number; write it like 2000, 1e6 or 0.25", text));
}

double parse_size_value(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == ".true.") return 1;
  if (word == "false" || word == ".false.") return 0;
  for (const std::string_view sign : {"^", "**", "<<"}) {
    const auto at = word.find(sign);
    if (at == std::string::npos) continue;
    const double left = parse_number(word.substr(0, at));
    const double right = parse_number(word.substr(at + sign.size()));
    const double value = sign == "<<" ? left * std::pow(2, right) : std::pow(left, right);
    if (!std::isfinite(value)) throw InputError("that overflows; choose a smaller size");
    return value;
  }
  return parse_number(text);
}

Cycles parse_price(std::string_view text) {
  std::string word = lower_case(trimmed(text));
  for (const std::string_view unit : {"cycles", "cycle", "cy"}) {
    if (word.ends_with(unit)) word.resize(word.size() - unit.size());
  }
  const auto value = finite_number(word);
  if (!value || *value < 0 || *value > largest_figure) {
    throw InputError(fmt::format("'{}' is not a price; give cycles per call, like 40 or \"40 cy\"", text));
  }
  return {*value};
}

double checked_choice(ChoiceKind kind, const std::string& key, double value) {
  if (kind != ChoiceKind::locality && !key.empty() && !finite_number(line_part(key))) {
    throw InputError(fmt::format("'{}' is not a source line; write LINE or FILE:LINE", key));
  }
  if (kind == ChoiceKind::trips) {
    if (value < 0 || value > largest_figure) throw InputError("a mean trip count lies between 0 and 1e15");
  } else if (value < 0 || value > 1) {
    throw InputError("give a fraction between 0 and 1");
  }
  return value;
}

bool names_position(const std::string& key, const Position& position) {
  const auto colon = key.rfind(':');
  return finite_number(line_part(key)) == position.line &&
         (colon == std::string::npos ||
          std::filesystem::path(key.substr(0, colon)).filename() == position.file);
}

std::optional<double> choice_at(const Choices& choices, const Position& position) {
  const auto found = std::ranges::find_if(choices.rbegin(), choices.rend(), [&](const auto& choice) {
    return choice.first.empty() || names_position(choice.first, position);
  });
  return found == choices.rend() ? std::nullopt : std::optional(found->second);
}

std::optional<double> choice_for(const Choices& choices, const std::string& array) {
  for (const auto& key : {array, std::string()}) {
    if (const auto found = choices.find(key); found != choices.end()) return found->second;
  }
  return std::nullopt;
}

// The usual figures are those of recorded programs: see docs/ranges.md.
double DataOptions::unpredictable_share() const { return std::array{0.0, 0.1, 1.0}[int(outlook)]; }
double DataOptions::assumed_locality() const { return std::array{1.0, 0.99, 0.0}[int(outlook)]; }

DataOptions merged(DataOptions preferred, const DataOptions& fallback) {
  const auto fill = [](auto& into, const auto& from) {
    if (!into.contains("")) into.insert(from.begin(), from.end());
  };
  for (Choices DataOptions::* list : {&DataOptions::branch, &DataOptions::mispredict, &DataOptions::trips}) {
    Choices open = fallback.*list;
    for (const auto& given : preferred.*list) {
      std::erase_if(open, [&](const auto& other) { return covers(given.first, other.first); });
    }
    fill(preferred.*list, open);
  }
  fill(preferred.locality, fallback.locality);
  fill(preferred.span, fallback.span);
  fill(preferred.prices, fallback.prices);
  return preferred;
}

}  // namespace cyclecast
