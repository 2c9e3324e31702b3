#include "engine/program/polynomial.hpp"

#include <algorithm>

#include "engine/program/diagnostics.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

using Kind = Expression::Kind;

bool sorts_before(const Expression& a, const Expression& b) {
  if (a.kind() != b.kind()) return a.kind() < b.kind();
  if (a.kind() == Kind::size) return a.name() < b.name();
  if (a.operands().empty()) return a.value() < b.value();
  const auto [left, right] = std::ranges::mismatch(a.operands(), b.operands());
  return left != a.operands().end() && sorts_before(*left, *right);
}

// Wraps as the program's own arithmetic does: hashes overflow on purpose.
std::int64_t wrapped_product(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

void add_term(std::vector<Term>& terms, Term term) {
  constexpr std::size_t most_terms = 400;  // A product takes the square of it.
  const auto same = std::ranges::find(terms, term.factors, &Term::factors);
  if (same == terms.end()) {
    if (term.coefficient != 0) terms.push_back(std::move(term));
  } else {
    __builtin_add_overflow(same->coefficient, term.coefficient, &same->coefficient);
    if (same->coefficient == 0) terms.erase(same);
  }
  if (terms.size() > most_terms) throw Unsupported(says::involved_index({}));
}

std::vector<Term> product_of(const std::vector<Term>& left, const std::vector<Term>& right) {
  std::vector<Term> terms;
  for (const auto& a : left) {
    for (const auto& b : right) {
      Term term{wrapped_product(a.coefficient, b.coefficient), {}};
      std::ranges::merge(a.factors, b.factors, std::back_inserter(term.factors), sorts_before);
      add_term(terms, std::move(term));
    }
  }
  return terms;
}

Expression sum_of(std::vector<Term> terms) {
  // The constant goes last, and the order is fixed so that equal sums compare equal.
  std::ranges::sort(terms, [](const Term& a, const Term& b) {
    return std::ranges::lexicographical_compare(b.factors, a.factors, sorts_before);
  });
  Expression sum;
  for (const auto& term : terms) sum = sum + term.expression();
  return sum;
}

// Moves what the divisor divides out of the quotient, which leaves (8 * n) / 8 as n.
std::vector<Term> quotient_of(const Expression& dividend, std::int64_t divisor) {
  std::vector<Term> whole, rest;
  for (auto& term : terms_of(dividend)) {
    const bool divides = term.coefficient % divisor == 0;
    if (divides) term.coefficient /= divisor;
    (divides ? whole : rest).push_back(std::move(term));
  }
  const Expression left = sum_of(rest) / divisor;
  add_term(whole, left.constant() ? Term{left.value(), {}} : Term{1, {left}});
  return whole;
}

// An operation that is no sum or product, settled if its operands lie a constant apart.
Expression settled(const Expression& expression) {
  std::vector<Expression> operands;
  for (const auto& operand : expression.operands()) operands.push_back(normalised(operand));
  const Kind kind = expression.kind();
  if (kind == Kind::select || kind == Kind::divide) return Expression::make(kind, operands);
  const auto gap = normalised(operands[1] - operands[0]).constant();
  if (!gap) return Expression::make(kind, operands);
  if (kind == Kind::less || kind == Kind::equal) return Expression::make(kind, {0, *gap});
  return operands[(*gap > 0) == (kind == Kind::maximum) ? 1 : 0];
}

}  // namespace

Expression Term::expression() const {
  Expression product = 1;
  for (const auto& factor : factors) product = product * factor;
  return product * coefficient;
}

std::vector<Term> terms_of(const Expression& expression) {
  const auto operands = expression.operands();
  if (expression.constant()) {
    return expression.value() == 0 ? std::vector<Term>{} : std::vector{Term{expression.value(), {}}};
  }
  if (operands.empty()) return {{1, {expression}}};
  if (expression.kind() == Kind::multiply) return product_of(terms_of(operands[0]), terms_of(operands[1]));
  if (expression.kind() == Kind::add) {
    auto terms = terms_of(operands[0]);
    for (auto& term : terms_of(operands[1])) add_term(terms, std::move(term));
    return terms;
  }
  if (expression.kind() == Kind::divide && operands[1].constant().value_or(0) > 0) {
    return quotient_of(operands[0], operands[1].value());
  }
  const Expression simple = settled(expression);
  const bool is_factor = simple.kind() != Kind::add && simple.kind() != Kind::multiply && !simple.constant();
  return is_factor ? std::vector{Term{1, {simple}}} : terms_of(simple);
}

Expression normalised(const Expression& expression) { return sum_of(terms_of(expression)); }

bool any_leaf(const Expression& expression, const LeafTest& test) {
  if (expression.operands().empty()) return test(expression);
  return std::ranges::any_of(expression.operands(),
                             [&](const auto& operand) { return any_leaf(operand, test); });
}

bool contains(const Expression& expression, const Expression& leaf) {
  return any_leaf(expression, [&](const Expression& other) { return other == leaf; });
}

Expression substituted(const Expression& expression, const Expression& leaf, const Expression& value) {
  return expression.replaced(
      [&](const Expression& other) { return other == leaf ? std::optional(value) : std::nullopt; });
}

std::optional<Linear> linear_in(const Expression& expression, const Expression& leaf) {
  std::vector<Term> slope, rest;
  for (auto& term : terms_of(expression)) {
    const auto removed = std::erase(term.factors, leaf);
    const bool hidden =
        std::ranges::any_of(term.factors, [&](const auto& factor) { return contains(factor, leaf); });
    if (removed > 1 || hidden) return std::nullopt;
    (removed == 1 ? slope : rest).push_back(std::move(term));
  }
  return Linear{sum_of(std::move(slope)), sum_of(std::move(rest))};
}

Expression negated(const Expression& condition) {
  const auto parts = condition.operands();
  switch (condition.kind()) {
    case Kind::less:
      return is_less(parts[1], parts[0] + 1);
    case Kind::minimum:
      return maximum(negated(parts[0]), negated(parts[1]));
    case Kind::maximum:
      return minimum(negated(parts[0]), negated(parts[1]));
    case Kind::equal:
      if (parts[1].constant() == 0 && parts[0].kind() == Kind::equal) return parts[0];
      [[fallthrough]];
    default:
      return is_equal(condition, 0);
  }
}

}  // namespace cyclecast
