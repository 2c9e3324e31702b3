// The conditions in the trip counts and the summand are walls that cut the iteration space into cells.
// Projecting the walls outwards, a counter at a time, gives the values of each counter between which the sum
// over the loops inside is one quasi-polynomial (Ehrhart). A few terms of it then fix its sum (Newton).
#include "engine/cache/count.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "engine/cache/diagnostics.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

using Wide = __int128;
using Kind = Expression::Kind;

constexpr int max_variables = 24;  // Counters, then one for each distinct rounded quotient.
// These only bound the time: past them, a sum goes term by term or is refused.
constexpr std::size_t max_walls = 2000;
constexpr std::int64_t max_period = 1 << 20;
constexpr std::int64_t max_terms = 5'000'000;

struct Affine {
  std::array<std::int64_t, max_variables> factors{};
  std::int64_t constant = 0;

  auto operator<=>(const Affine&) const = default;
  [[nodiscard]] int innermost() const {
    int variable = max_variables - 1;
    while (variable >= 0 && factors[variable] == 0) --variable;
    return variable;
  }
};

// The values that a piecewise affine expression takes in its pieces.
using Pieces = std::vector<Affine>;

struct Irregular {};

Affine variable_form(int variable) {
  Affine form;
  form.factors[variable] = 1;
  return form;
}

Affine combined(std::int64_t x, const Affine& a, std::int64_t y, const Affine& b) {
  const auto mix = [&](std::int64_t from_a, std::int64_t from_b) {
    const Wide sum = (Wide{x} * from_a) + (Wide{y} * from_b);
    if (sum > INT64_MAX || sum < -INT64_MAX) throw Irregular{};
    return static_cast<std::int64_t>(sum);
  };
  Affine form{.constant = mix(a.constant, b.constant)};
  std::ranges::transform(a.factors, b.factors, form.factors.begin(), mix);
  return form;
}

void add_piece(Pieces& pieces, const Affine& form) {
  if (std::ranges::find(pieces, form) == pieces.end()) pieces.push_back(form);
  if (pieces.size() > max_walls) throw Irregular{};
}

Wide checked_sum(Wide sum, Wide a, Wide b) {
  Wide product = 0;
  if (__builtin_mul_overflow(a, b, &product) || __builtin_add_overflow(sum, product, &sum)) {
    throw InputError("these sizes give more than 10^37 iterations; choose smaller ones");
  }
  return sum;
}

// Where, and with which period, the sum over the loops inside each counter changes its formula.
class Cells {
 public:
  // Throws Irregular if a trip count or a condition is not piecewise affine.
  Cells(std::span<const Expression> trips, const Expression& summand) : variables_(trips.size()) {
    if (variables_ > max_variables) throw Irregular{};
    periods_.fill(1);
    summand_degree_ = degree_of(summand);
    std::vector<Pieces> ends;
    for (const auto& count : trips) ends.push_back(pieces_of(count));
    for (int variable = variables_ - 1; variable > 0; --variable) {
      project(variable, variable < ends.size() ? &ends[variable] : nullptr);
    }
  }

  [[nodiscard]] const Pieces& walls(int depth) const { return walls_[depth]; }
  [[nodiscard]] std::int64_t period(int depth) const { return periods_[depth]; }
  [[nodiscard]] int summand_degree() const { return summand_degree_; }

 private:
  void add_wall(Affine form) {
    const int variable = form.innermost();
    if (variable < 0) return;
    std::int64_t divisor = form.constant;
    for (int i = 0; i <= variable; ++i) divisor = std::gcd(divisor, form.factors[i]);
    if (form.factors[variable] < 0) divisor = -divisor;
    for (int i = 0; i <= variable; ++i) form.factors[i] /= divisor;
    form.constant /= divisor;
    add_piece(walls_[variable], form);
  }

  int degree_of(const Expression& term) {
    if (term.counters() == 0) return 0;
    const auto operands = term.operands();
    if (term.kind() == Kind::add) return std::max(degree_of(operands[0]), degree_of(operands[1]));
    if (term.kind() == Kind::multiply) return degree_of(operands[0]) + degree_of(operands[1]);
    return std::ranges::any_of(pieces_of(term), [](const Affine& form) { return form.innermost() >= 0; });
  }

  Pieces pieces_of(const Expression& term) {
    if (term.kind() == Kind::constant) return {Affine{.constant = term.value()}};
    if (term.kind() == Kind::counter) return {variable_form(term.value())};
    if (term.kind() == Kind::divide) return {variable_form(quotient_of(term))};
    auto operands = term.operands();
    if (term.kind() == Kind::select) {
      for (const auto& condition : pieces_of(operands[0])) add_wall(condition);
      operands = operands.subspan(1);
    }
    const Pieces left = pieces_of(operands[0]);
    const Pieces right = pieces_of(operands[1]);
    Pieces pieces;
    for (const auto& a : left) {
      for (const auto& b : right) add_results(term.kind(), a, b, pieces);
    }
    return pieces;
  }

  void add_results(Kind kind, const Affine& a, const Affine& b, Pieces& pieces) {
    if (kind == Kind::add) return add_piece(pieces, combined(1, a, 1, b));
    if (kind == Kind::multiply) {
      if (a.innermost() >= 0 && b.innermost() >= 0) throw Irregular{};
      return add_piece(pieces,
                       a.innermost() < 0 ? combined(a.constant, b, 0, a) : combined(b.constant, a, 0, b));
    }
    if (kind != Kind::select) add_wall(combined(1, a, -1, b));
    const bool truth = kind == Kind::less || kind == Kind::equal;
    add_piece(pieces, truth ? Affine{} : a);
    add_piece(pieces, truth ? Affine{.constant = 1} : b);
  }

  // q = floor(e / m) is a variable between the walls e = m q and e = m q + m.
  int quotient_of(const Expression& term) {
    for (const auto& [known, variable] : quotients_) {
      if (known == term) return variable;
    }
    const auto divisor = term.operands()[1].constant();
    const Pieces dividends = pieces_of(term.operands()[0]);
    if (divisor.value_or(0) == 0 || variables_ == max_variables) throw Irregular{};
    const int variable = variables_++;
    quotients_.emplace_back(term, variable);
    for (const auto& dividend : dividends) {
      const Affine remainder = combined(1, dividend, -*divisor, variable_form(variable));
      add_wall(remainder);
      add_wall(combined(1, remainder, -1, Affine{.constant = *divisor}));
    }
    return variable;
  }

  void project(int variable, const Pieces* ends) {
    Pieces all = walls_[variable];
    if (ends != nullptr) {
      add_piece(all, variable_form(variable));
      for (const auto& end : *ends) add_piece(all, combined(1, variable_form(variable), -1, end));
    }
    for (auto a = all.begin(); a != all.end(); ++a) {
      widen_periods(*a, variable);
      for (auto b = all.begin(); b != a; ++b) {
        add_wall(combined(b->factors[variable], *a, -a->factors[variable], *b));
      }
    }
  }

  // A period of an outer variable must move this wall by whole periods of its own variable.
  void widen_periods(const Affine& wall, int variable) {
    const std::int64_t step = std::min(wall.factors[variable], max_period) * periods_[variable];
    for (int outer = 0; outer < variable; ++outer) {
      if (wall.factors[outer] == 0) continue;
      if (wall.factors[variable] > max_period) throw Irregular{};
      periods_[outer] = std::lcm(periods_[outer], step / std::gcd(step, wall.factors[outer]));
      if (periods_[outer] > max_period) throw Irregular{};
    }
  }

  int variables_;
  int summand_degree_ = 0;
  std::array<Pieces, max_variables> walls_;  // By their innermost variable.
  std::array<std::int64_t, max_variables> periods_{};
  std::vector<std::pair<Expression, int>> quotients_;
};

class Summation {
 public:
  Summation(std::span<const Expression> trips, const Expression& summand, std::uint32_t used)
      : trips_(trips), summand_(summand), used_(used), counters_(trips.size()) {
    try {
      cells_.emplace(trips, summand);
    } catch (const Irregular&) {
      cells_.reset();  // Small nests can still be summed term by term.
    }
  }

  // Leaves out the factors of the plain loops, whose counters nothing uses.
  Wide from(std::size_t depth) {
    if (++terms_ > max_terms) throw Unsupported(says::irregular_trips({}));
    if (depth == trips_.size()) return summand_.at(counters_);
    const std::int64_t count = trips_[depth].at(counters_);
    if (count <= 0) return 0;
    if ((used_ >> depth & 1) == 0)
      return checked_sum(0, trips_[depth].constant() ? 1 : count, from(depth + 1));
    if (!cells_) return term_by_term(depth, 0, count);
    Wide sum = 0;
    std::int64_t first = 0;
    for (const std::int64_t end : cell_ends(depth, count)) {
      sum = checked_sum(sum, 1, over_cell(depth, first, end));
      first = end;
    }
    return sum;
  }

 private:
  Wide term(std::size_t depth, std::int64_t counter) {
    counters_[depth] = counter;
    return from(depth + 1);
  }

  Wide term_by_term(std::size_t depth, std::int64_t first, std::int64_t end) {
    Wide sum = 0;
    for (; first < end; ++first) sum = checked_sum(sum, 1, term(depth, first));
    return sum;
  }

  // A value that lies on a wall is a cell of its own.
  [[nodiscard]] std::vector<std::int64_t> cell_ends(std::size_t depth, std::int64_t count) const {
    std::vector<std::int64_t> ends{count};
    for (const auto& wall : cells_->walls(depth)) {
      Wide rest = -Wide{wall.constant};
      for (std::size_t outer = 0; outer < depth; ++outer)
        rest -= Wide{wall.factors[outer]} * counters_[outer];
      const Wide root = rest / wall.factors[depth];
      if (rest < 0 || root >= count) continue;
      ends.push_back(root + 1);
      if (root * wall.factors[depth] == rest) ends.push_back(root);
    }
    std::ranges::sort(ends);
    return ends;
  }

  [[nodiscard]] int degree(std::size_t depth) const {
    std::uint32_t reached = 1U << depth;
    for (std::size_t inner = depth + 1; inner < trips_.size(); ++inner) {
      if ((trips_[inner].counters() & reached) != 0) reached |= 1U << inner;
    }
    return std::popcount(reached) - 1 + ((summand_.counters() & reached) != 0 ? cells_->summand_degree() : 0);
  }

  Wide over_cell(std::size_t depth, std::int64_t first, std::int64_t end) {
    const std::int64_t period = cells_->period(depth);
    const int samples = degree(depth) + 1;
    if (end - first <= period * samples) return term_by_term(depth, first, end);
    Wide sum = 0;
    std::vector<Wide> differences(samples);
    for (std::int64_t start = first; start < first + period; ++start) {
      for (int i = 0; i < samples; ++i) differences[i] = term(depth, start + (i * period));
      sum = checked_sum(sum, 1, polynomial_sum(differences, ((end - 1 - start) / period) + 1));
    }
    return sum;
  }

  // f(0) + ... + f(count - 1) is the sum over k of the k-th difference at 0, times (count choose k + 1).
  static Wide polynomial_sum(std::vector<Wide>& values, std::int64_t count) {
    for (std::size_t order = 1; order < values.size(); ++order) {
      for (std::size_t i = values.size() - 1; i >= order; --i) values[i] -= values[i - 1];
    }
    int orders = values.size();
    while (orders > 0 && values[orders - 1] == 0) --orders;
    Wide sum = 0;
    Wide binomial = 1;
    for (int order = 0; order < orders; ++order) {
      binomial = checked_sum(0, binomial, count - order) / (order + 1);
      sum = checked_sum(sum, binomial, values[order]);
    }
    return sum;
  }

  std::span<const Expression> trips_;
  const Expression& summand_;
  std::uint32_t used_;
  std::vector<std::int64_t> counters_;
  std::optional<Cells> cells_;
  std::int64_t terms_ = 0;
};

}  // namespace

double sum_over(std::span<const Expression> trips, const Expression& summand) {
  std::uint32_t used = summand.counters();
  for (const auto& count : trips) used |= count.counters();
  double plain = 1;
  for (std::size_t depth = 0; depth < trips.size(); ++depth) {
    if ((used >> depth & 1) == 0) plain *= std::max<std::int64_t>(trips[depth].constant().value_or(1), 0);
  }
  if (used == 0) return plain * summand.value();
  return plain * static_cast<double>(Summation(trips, summand, used).from(0));
}

}  // namespace cyclecast
