// A real number as a function of a recording's labels, such as "0.5 * side^2 + 3".
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "engine/program/choices.hpp"

namespace cyclecast {

class Formula {
 public:
  Formula(double constant = 0) : steps_{constant} {}
  // Numbers and names joined by + - * / ^ and parentheses. Throws InputError.
  [[nodiscard]] static Formula parse(std::string_view text);

  // Precondition: `labels` has all its names.
  [[nodiscard]] double at(const GivenSizes& labels) const;
  [[nodiscard]] std::set<std::string> names() const;

 private:
  class Parser;
  std::vector<std::variant<double, std::string, char>> steps_;  // Numbers, names and operators, in postfix.
};

}  // namespace cyclecast
