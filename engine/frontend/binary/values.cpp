#include "engine/frontend/binary/values.hpp"

#include <algorithm>
#include <bit>

namespace cyclecast {
namespace {

// Past these, a value counts as unknown. They keep the work linear in the size of the code.
constexpr std::size_t most_terms = 24;
constexpr int deepest_atom = 24, deepest_expansion = 32, solving_rounds = 4;

std::int64_t wrapping_sum(std::int64_t a, std::int64_t b, std::int64_t factor) {
  return std::int64_t(std::uint64_t(a) + std::uint64_t(b) * std::uint64_t(factor));
}

LinearForm just(int atom) { return {0, {{atom, 1}}}; }

LinearForm times(const LinearForm& value, std::int64_t factor) {
  LinearForm result;
  result.add(value, factor);
  return result;
}

const Movement irregular_movement{.regular = false};

}  // namespace

void LinearForm::add(const LinearForm& other, std::int64_t factor) {
  constant = wrapping_sum(constant, other.constant, factor);
  for (const auto& [atom, own_factor] : other.terms) {
    auto place = std::ranges::lower_bound(terms, atom, {}, [](const auto& term) { return term.first; });
    if (place == terms.end() || place->first != atom) place = terms.insert(place, {atom, 0});
    place->second = wrapping_sum(place->second, own_factor, factor);
    if (place->second == 0) terms.erase(place);
  }
}

Values::Values(const FlowGraph& graph) : graph_(graph), counters_(graph.loops.size()) { enter(0); }

void Values::enter(int loop) {
  counters_[loop] = int(atoms_.size());
  make({Kind::counter, loop});
}

LinearForm Values::make(Atom atom) {
  atom.in_loop = atom.loop > 0 && (atom.operands.empty() || atom.kind == Kind::choice);
  for (const auto& operand : atom.operands) {
    for (const auto& [part, factor] : operand.terms) {
      atom.depth = std::max(atom.depth, atoms_[part].depth + 1);
      atom.in_loop = atom.in_loop || atoms_[part].in_loop;
    }
  }
  if (atom.depth > deepest_atom) return unknown(atom.in_loop ? atom.loop : 0);
  atoms_.push_back(std::move(atom));
  return just(int(atoms_.size()) - 1);
}

LinearForm Values::make_once(Atom atom) {
  const auto [entry, is_new] =
      known_.try_emplace({atom.kind, atom.amount, atom.operands}, int(atoms_.size()));
  return is_new ? make(std::move(atom)) : just(entry->second);
}

LinearForm Values::unknown(int loop, Area area) { return make({.loop = loop, .area = area}); }

LinearForm Values::carried(int loop) { return make({Kind::carried, loop}); }

LinearForm Values::function(std::vector<LinearForm> arguments, int loop) {
  if (arguments.empty()) arguments.emplace_back();
  return make({Kind::function, loop, std::move(arguments)});
}

LinearForm Values::load(const LinearForm& address, int loop) {
  return make_once({Kind::load, loop, {address}});
}

LinearForm Values::product(const LinearForm& a, const LinearForm& b, int loop) {
  if (a.is_constant()) return times(b, a.constant);
  if (b.is_constant()) return times(a, b.constant);
  return make_once({Kind::product, loop, {std::min(a, b), std::max(a, b)}});
}

LinearForm Values::choice(std::vector<LinearForm> alternatives, int loop) {
  std::ranges::sort(alternatives);
  alternatives.erase(std::ranges::unique(alternatives).begin(), alternatives.end());
  if (alternatives.size() == 1) return alternatives.front();
  const auto first_area = area(alternatives.front());
  const bool one_area =
      std::ranges::all_of(alternatives, [&](const auto& each) { return area(each) == first_area; });
  return make({Kind::choice, loop, std::move(alternatives), 0, one_area ? first_area : Area::other});
}

LinearForm Values::shifted_right(const LinearForm& value, std::int64_t bits, int loop) {
  if (value.is_constant()) return {value.constant >> (bits & 63)};
  return make_once({Kind::shifted, loop, {value}, bits & 63});
}

LinearForm Values::masked(const LinearForm& value, std::int64_t mask, int loop) {
  if (value.is_constant()) return {value.constant & mask};
  return make_once({Kind::masked, loop, {value}, mask, area(value)});
}

LinearForm Values::bounded(LinearForm value, int loop) {
  return value.terms.size() > most_terms ? function({std::move(value)}, loop) : std::move(value);
}

void Values::solve(int loop, const std::vector<Recurrence>& recurrences) {
  first_expanded_ = counters_[loop];
  std::vector<const Recurrence*> open;
  open.reserve(recurrences.size());
  for (const auto& each : recurrences) open.push_back(&each);
  for (int round = 0; round < solving_rounds; ++round) {
    ++stamp_;
    if (std::erase_if(open, [&](const Recurrence* each) { return solve_one(loop, *each); }) == 0) break;
  }
  ++stamp_;
  first_expanded_ = 0;
}

bool Values::solve_one(int loop, const Recurrence& recurrence) {
  auto& closed = atoms_[recurrence.carried.terms.front().first].closed;
  const auto next = expanded(recurrence.next);
  auto increment = next;
  increment.add(recurrence.carried, -1);
  if (movement(increment, loop).is_still()) {
    auto form = recurrence.initial;
    form.add(product(increment, just(counters_[loop]), loop));
    closed = std::move(form);
  } else if (const auto moves = movement(next, loop); moves.regular && !moves.wobbles) {
    // It lags one trip behind another induction variable, or is reloaded from a fixed address.
    closed = next;
    closed->add(moves.step, -1);
  }
  return closed.has_value();
}

LinearForm Values::expanded(const LinearForm& value) { return expand(value, 0); }

LinearForm Values::expand(const LinearForm& value, int depth) {
  LinearForm result{value.constant};
  for (const auto& [atom, factor] : value.terms) result.add(expand_atom(atom, depth), factor);
  return result;
}

LinearForm Values::expand_atom(int index, int depth) {
  Atom& atom = atoms_[index];
  const bool expands = atom.closed || atom.kind == Kind::choice || atom.kind == Kind::load;
  if (!expands || index < first_expanded_ || depth > deepest_expansion) return just(index);
  if (atom.expansion_stamp == stamp_) return atom.expansion;
  atom.expansion_stamp = stamp_;
  atom.expansion = just(index);

  auto form = expand(atom.closed ? *atom.closed : atom.operands.front(), depth + 1);
  const auto agrees = [&](const LinearForm& other) { return expand(other, depth + 1) == form; };
  if (atom.kind == Kind::load) {
    atom.expansion = load(form, atom.loop);
  } else if (form.terms.size() <= most_terms && (atom.closed || std::ranges::all_of(atom.operands, agrees))) {
    atom.expansion = std::move(form);
  }
  return atom.expansion;
}

Movement Values::movement(const LinearForm& value, int loop) {
  Movement total;
  for (const auto& [atom, factor] : expanded(value).terms) {
    const auto part = atom_movement(atom, loop);
    if (!part.regular) return part;
    total.wobbles = total.wobbles || part.wobbles;
    total.step.add(part.step, factor);
  }
  return total;
}

Movement Values::atom_movement(int index, int loop) {
  if (index == counters_[loop]) return {.step = {1}};
  Atom& atom = atoms_[index];
  if (index < counters_[loop] || !atom.in_loop) return {};
  if (atom.movement_stamp == stamp_ && atom.movement_loop == loop) return atom.movement;
  atom.movement_stamp = stamp_;
  atom.movement_loop = loop;
  atom.movement = irregular_movement;

  const auto is_still = [&](const LinearForm& operand) { return movement(operand, loop).is_still(); };
  switch (atom.kind) {
    case Kind::counter:  // An inner loop's trip count, taken to be the same each time.
      return atom.movement = {};
    case Kind::unknown:
    case Kind::carried:
      return atom.movement = {.regular = !graph_.is_within(atom.loop, loop)};
    case Kind::function:
    case Kind::load:
      return atom.movement = {.regular = std::ranges::all_of(atom.operands, is_still)};
    case Kind::product:
      return atom.movement = product_movement(atom, loop);
    case Kind::choice:
      return atom.movement = choice_movement(atom, loop);
    case Kind::shifted:
    case Kind::masked:
      return atom.movement = bits_movement(atom, loop);
  }
  return irregular_movement;
}

Movement Values::product_movement(const Atom& atom, int loop) {
  const auto a = movement(atom.operands[0], loop), b = movement(atom.operands[1], loop);
  if (!a.is_still() && !b.is_still()) return irregular_movement;
  auto moving = a.is_still() ? b : a;
  moving.step = product(moving.step, expanded(atom.operands[a.is_still() ? 0 : 1]), 0);
  return moving;
}

// An upwind index picks between neighbours, which move alike; a clamped one rests only at the boundary.
Movement Values::choice_movement(const Atom& atom, int loop) {
  Movement common{.wobbles = graph_.is_within(atom.loop, loop)};
  for (const auto& alternative : atom.operands) {
    const auto each = movement(alternative, loop);
    if (!each.regular) return each;
    if (each.step.is_zero()) continue;
    if (!common.step.is_zero() && common.step != each.step) return irregular_movement;
    common.step = each.step;
  }
  return common;
}

Movement Values::bits_movement(const Atom& atom, int loop) {
  auto moves = movement(atom.operands.front(), loop);
  if (!moves.regular || moves.step.is_zero()) return moves;
  constexpr int narrowest_extension = 28;  // A mask that reaches this bit only stands for a type's width.
  const auto mask = std::uint64_t(atom.amount);
  if (atom.kind == Kind::masked && std::bit_width(mask) < narrowest_extension) return irregular_movement;
  const int dropped = atom.kind == Kind::shifted ? int(atom.amount) : std::countr_zero(mask);
  const auto keeps = [&](std::int64_t& amount) {
    const bool divisible = std::countr_zero(std::uint64_t(amount)) >= dropped;
    if (atom.kind == Kind::shifted) amount >>= dropped;
    return divisible;
  };
  const bool exact = keeps(moves.step.constant) &&
                     std::ranges::all_of(moves.step.terms, [&](auto& term) { return keeps(term.second); });
  return exact ? moves : irregular_movement;
}

std::vector<LinearForm> Values::arguments(const LinearForm& value) const {
  const bool is_function =
      value.terms.size() == 1 && atoms_[value.terms.front().first].kind == Kind::function;
  return is_function ? atoms_[value.terms.front().first].operands : std::vector<LinearForm>{};
}

bool Values::is_outside_loops(const LinearForm& value) const {
  return std::ranges::none_of(value.terms, [&](const auto& term) { return atoms_[term.first].in_loop; });
}

Values::Area Values::area(const LinearForm& address) const {
  for (const auto& [atom, factor] : address.terms) {
    if (factor == 1 && atoms_[atom].area != Area::other) return atoms_[atom].area;
  }
  return Area::other;
}

}  // namespace cyclecast
