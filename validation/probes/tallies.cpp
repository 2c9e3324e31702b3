#include "validation/probes/tallies.hpp"

#include <algorithm>

namespace cyclecast::probes {
namespace {

// Fibonacci hashing, so that rows a power of two apart do not share a slot.
std::size_t slot_of(std::uint32_t key, std::uint64_t slots) {
  return static_cast<std::uint32_t>(key * 2'654'435'769U) * slots >> 32;
}

}  // namespace

void Tally::add(const Tally& other) {
  events += other.events;
  sum += other.sum;
  mispredicted += other.mispredicted;
  lowest = std::min(lowest, other.lowest);
  highest = std::max(highest, other.highest);
}

void Totals::add(const Tally& tally) {
  const auto known = std::ranges::find(tallies, tally.site, &Tally::site);
  if (known == tallies.end()) return tallies.push_back(tally);
  known->add(tally);
}

void Totals::add(const Totals& other) {
  operations += other.operations;
  allocations += other.allocations;
  allocated_bytes += other.allocated_bytes;
  page_faults += other.page_faults;
  most_held = std::max(most_held, held + other.most_held);
  held += other.held;
  for (const Tally& tally : other.tallies) add(tally);
}

void Totals::clear() {
  operations = allocations = allocated_bytes = page_faults = held = most_held = 0;
  tallies.clear();
}

Tallies::Site& Tallies::at(std::int32_t site) {
  Site* known = site < std::ssize(sites_) ? sites_[site] : nullptr;
  return known != nullptr && known->touched ? *known : touch(site);
}

Tallies::Site& Tallies::touch(std::int32_t site) {
  if (site >= std::ssize(sites_)) sites_.resize(site + 1);
  if (sites_[site] == nullptr) sites_[site] = lasting<Site>();
  Site& state = *sites_[site];
  state.tally = {site};
  state.touched = true;
  touched_.push_back(&state);
  return state;
}

// Two-bit counters, chosen by the last outcomes of all branches. A larger predictor would learn a small run's
// data by heart, which no CPU does with a large run's.
void Tallies::branch(std::int32_t site, bool holds) {
  constexpr std::array<std::array<std::uint8_t, 2>, 4> next_state{{{0, 1}, {0, 2}, {1, 3}, {2, 3}}};
  Site& state = at(site);
  std::uint32_t& counter = state.table[outcomes_];
  ++state.tally.events;
  state.tally.sum += static_cast<int>(holds);
  state.tally.mispredicted += static_cast<int>((counter >= 2) != holds);
  counter = next_state[counter][static_cast<int>(holds)];
  outcomes_ = outcomes_ << 1 | static_cast<int>(holds);
}

// A loop's exit is foreseen if the same two runs before it led to the same trips last time.
void Tallies::trips(std::int32_t site, std::int64_t trips) {
  Site& state = at(site);
  const auto low_trips = static_cast<std::uint16_t>(trips);
  std::uint32_t& expected = state.table[slot_of(state.history, state.table.size())];
  ++state.tally.events;
  state.tally.sum += trips;
  state.tally.mispredicted += static_cast<int>(expected != low_trips);
  expected = low_trips;
  state.history = state.history << 16 | low_trips;
}

void Tallies::index(std::int32_t site, std::uintptr_t address) {
  constexpr std::uint32_t round = 1 << 15, sampled = 1 << 12;
  Site& state = at(site);
  state.tally.lowest = std::min(state.tally.lowest, address);
  state.tally.highest = std::max(state.tally.highest, address);
  if (state.history++ % round >= sampled) return;
  const auto line = static_cast<std::uint32_t>(address / line_bytes);
  const auto is_recent = [&](std::uint32_t other) {
    return state.table[slot_of(other, recent_lines)] == other;
  };
  ++state.tally.events;
  state.tally.sum += static_cast<int>(is_recent(line) || is_recent(line - 1) || is_recent(line + 1));
  state.table[slot_of(line, recent_lines)] = line;
}

void Tallies::allocate(std::int64_t bytes) {
  ++pending_.allocations;
  pending_.allocated_bytes += bytes;
  pending_.most_held = std::max(pending_.most_held, ++pending_.held);
}

void Tallies::move_to(Totals& totals) {
  totals.add(pending_);
  pending_.clear();
  for (Site* state : touched_) {
    totals.add(state->tally);
    state->touched = false;
  }
  touched_.clear();
}

}  // namespace cyclecast::probes
