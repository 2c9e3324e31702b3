// Expressions as sums of products, in which equal terms cancel and a factor's coefficient can be read off.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/support/expression.hpp"

namespace cyclecast {

struct Term {
  std::int64_t coefficient = 1;
  std::vector<Expression> factors;  // Sorted; none is a sum, a product or a constant.

  [[nodiscard]] Expression expression() const;
};

[[nodiscard]] std::vector<Term> terms_of(const Expression& expression);
[[nodiscard]] Expression normalised(const Expression& expression);

using LeafTest = std::function<bool(const Expression&)>;
[[nodiscard]] bool any_leaf(const Expression& expression, const LeafTest& test);
[[nodiscard]] bool contains(const Expression& expression, const Expression& leaf);
[[nodiscard]] Expression substituted(const Expression& expression, const Expression& leaf,
                                     const Expression& value);

// expression = slope * leaf + rest, where neither holds the leaf.
struct Linear {
  Expression slope, rest;
};
[[nodiscard]] std::optional<Linear> linear_in(const Expression& expression, const Expression& leaf);

// Of an expression that is 1 or 0.
[[nodiscard]] Expression negated(const Expression& condition);

}  // namespace cyclecast
