// Reading, checking and looking up the numbers that a user gives.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "engine/support/position.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

// By the names that the user typed; "*" stands for all that nothing else gives.
using GivenSizes = std::map<std::string, double>;

// Keys are "LINE" or "FILE:LINE", or an array's name; the empty key stands for all others.
using Choices = std::map<std::string, double>;

constexpr double even_odds = 0.5;

// What is assumed of the data where the user says nothing.
enum class Outlook { best, usual, worst };

// What only the data knows.
struct DataOptions {
  Choices branch, mispredict, trips, locality;
  std::map<std::string, std::string> span;  // Elements, as an expression in sizes.
  std::map<std::string, Cycles> prices;
  bool callees_apart = false;  // A callee with neither code nor price is timed on a row of its own.
  Outlook outlook = Outlook::usual;
  double assumed_odds = even_odds;  // Of a branch on data that the user says nothing of.

  // Of the runs of a branch's rarer arm, and of the ends of loops that data decides.
  [[nodiscard]] double unpredictable_share() const;
  [[nodiscard]] double assumed_locality() const;
};

enum class ChoiceKind { branch, mispredict, trips, locality };

// These throw InputError with the cure but without a place.
[[nodiscard]] double parse_number(std::string_view text);
[[nodiscard]] double parse_size_value(std::string_view text);  // Also "true", "2^20" and "1<<20".
[[nodiscard]] Cycles parse_price(std::string_view text);
[[nodiscard]] double checked_choice(ChoiceKind kind, const std::string& key, double value);

[[nodiscard]] bool names_position(const std::string& key, const Position& position);
[[nodiscard]] std::optional<double> choice_at(const Choices& choices, const Position& position);
[[nodiscard]] std::optional<double> choice_for(const Choices& choices, const std::string& array);

// `preferred`, and from `fallback` what that leaves open.
[[nodiscard]] DataOptions merged(DataOptions preferred, const DataOptions& fallback);

}  // namespace cyclecast
