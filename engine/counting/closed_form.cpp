#include "engine/counting/closed_form.hpp"

#include <algorithm>
#include <cstdlib>

namespace cyclecast::control {
namespace {

// Of the bits under `mask`, once shifted down. The oldest value may be a special first one.
std::optional<std::uint64_t> continued(const std::array<Value, 4>& history, int shift, std::uint64_t mask,
                                       std::uint64_t trips) {
  const auto is_known = [&](int age) { return (history[age].known >> shift & mask) == mask; };
  const auto at = [&](int age) { return history[age].bits >> shift & mask; };
  if (!is_known(1) || !is_known(2) || !is_known(3)) return std::nullopt;
  const std::uint64_t step = at(3) - at(2), bend = (step - (at(2) - at(1))) & mask;
  if (bend == 0) return (at(3) + trips * step) & mask;
  if (!is_known(0)) return std::nullopt;
  if (at(0) == at(2) && at(1) == at(3)) return at(trips % 2 == 0 ? 3 : 2);
  if (((at(2) - 2 * at(1) + at(0)) & mask) != bend) return std::nullopt;
  const std::uint64_t triangle = trips % 2 == 0 ? trips / 2 * (trips + 1) : (trips + 1) / 2 * trips;
  return (at(3) + trips * step + triangle * bend) & mask;
}

}  // namespace

// A word may hold two numbers of 32 bits, or one that wraps round there.
Value continued(const std::array<Value, 4>& history, std::uint64_t trips) {
  if (const auto whole = continued(history, 0, all_bits, trips)) return exactly(*whole);
  Value value;
  for (const int shift : {0, 32}) {
    if (const auto half = continued(history, shift, low_bits(32), trips))
      value = {value.bits | *half << shift, value.known | low_bits(32) << shift};
  }
  return value;
}

void add(Arrivals& arrivals, Arrival arrival) {
  const auto place = std::ranges::lower_bound(arrivals, arrival.block, std::greater{}, &Arrival::block);
  if (place == arrivals.end() || place->block != arrival.block) {
    arrivals.insert(place, std::move(arrival));
    return;
  }
  place->weight += arrival.weight;
  merge(place->state, arrival.state);
}

void Progression::add(const Arrivals& arrivals) {
  if (!std::ranges::equal(arrivals, heads_.back(), {}, &Arrival::block, &Arrival::block)) seen_ = 0;
  std::ranges::rotate(heads_, heads_.begin() + 1);
  heads_.back() = arrivals;
  ++seen_;
}

std::array<Value, 4> Progression::history_of(std::size_t arrival, std::size_t index) const {
  const auto at = [&](int age) {
    const State& state = heads_[age][arrival].state;
    return index < state.size() ? state[index] : Value{};
  };
  return {at(0), at(1), at(2), at(3)};
}

Arrivals Progression::ahead(std::uint64_t trips) const {
  Arrivals arrivals = heads_.back();
  for (std::size_t arrival = 0; arrival < arrivals.size(); ++arrival) {
    const State &older = heads_[1][arrival].state, &newer = heads_[2][arrival].state;
    State& state = arrivals[arrival].state;
    const std::size_t shared = std::min({state.size(), older.size(), newer.size()});
    for (std::size_t index = 0, size = state.size(); index < size; ++index) {
      const bool rests = index < shared && older[index] == state[index] && newer[index] == state[index];
      if (!rests) state[index] = continued(history_of(arrival, index), trips);
    }
  }
  return arrivals;
}

bool Progression::loses_values() const {
  const State next = ahead(1).front().state;
  for (std::size_t index = 0; index < next.size(); ++index) {
    if (!next[index].is_known() && std::ranges::all_of(history_of(0, index), &Value::is_known)) return true;
  }
  return false;
}

void Exits::observe(int block, std::uint64_t trip, const Comparison& comparison, Test test) {
  const std::int64_t gap = comparison.gap(test).value_or(0);
  const auto known = std::ranges::find(tests_, block, &Watched::block);
  if (known == tests_.end()) {
    const bool wraps = test <= Test::unequal && comparison.bits() < 64;
    tests_.push_back({block, trip, gap, 0, false, wraps ? std::uint64_t{1} << comparison.bits() : 0});
  } else if (trip > known->trip) {
    const std::int64_t pace =
        std::int64_t(std::uint64_t(gap) - known->gap) / std::int64_t(trip - known->trip);
    *known = {block, trip, gap, pace, pace == known->pace, known->wraps_at};
  }
}

std::optional<std::uint64_t> Exits::first_meeting(std::uint64_t trip) const {
  const auto size = [](std::int64_t value) {
    return value < 0 ? 0 - std::uint64_t(value) : std::uint64_t(value);
  };
  std::optional<std::uint64_t> first;
  for (const Watched& test : tests_) {
    const bool approaches = test.gap == 0 || (test.gap < 0) == (test.pace > 0);
    if (!test.even || test.pace == 0 || (!approaches && test.wraps_at == 0)) continue;
    const std::uint64_t left = approaches ? size(test.gap) : test.wraps_at - size(test.gap);
    const std::uint64_t meeting = std::max(trip, test.trip + left / size(test.pace));
    first = std::min(first.value_or(meeting), meeting);
  }
  return first;
}

Sample Sample::of(std::uint64_t trips, int wanted) {
  std::uint64_t distance = std::max<std::uint64_t>(1, trips / wanted) | 1;
  if (distance > 3 && distance % 3 == 0) distance -= 2;
  const std::uint64_t size = std::max<std::uint64_t>(1, (trips + distance / 2) / distance);
  return {(trips - 1 - (size - 1) * distance) / 2, distance, size};
}

}  // namespace cyclecast::control
