#include "engine/counting/tight_loop.hpp"

#include <algorithm>

#include "engine/counting/closed_form.hpp"

namespace cyclecast::control {

std::optional<std::uint64_t> follow_tight_loop(const Block& block, int stays, Memory& memory, State& state) {
  constexpr std::size_t most_effects = 16;
  constexpr std::uint64_t first_trips = 3, last_trips = 3;
  const auto is_plain = [&](const Effect& effect) {
    const bool reads_flags = effect.op == Op::select || effect.op == Op::compare_if,
               sets_others = effect.op == Op::compare && effect.target != block.flags;
    return !reads_flags && !sets_others && effect.op != Op::call && effect.op != Op::store &&
           effect.op != Op::forget;
  };
  if (block.effects.size() > most_effects || !std::ranges::all_of(block.effects, is_plain))
    return std::nullopt;

  const auto written = [&](std::size_t index) -> Value& {
    const Effect& effect = block.effects[index];
    return state[effect.op == Op::observe ? slot::zero : effect.target];  // That one's target is no slot.
  };
  // By effect, how the first trips found its target.
  std::array<std::array<Value, first_trips + 1>, most_effects> heads;
  const std::array flags{state[block.flags], state[block.flags + 1], state[block.flags + 2]};
  Exits exits;
  std::uint64_t trip = 0;
  for (std::uint64_t followed = 0; followed < first_trips + last_trips; ++followed, ++trip) {
    for (std::size_t index = 0; index < block.effects.size() && followed <= first_trips; ++index)
      heads[index][followed] = written(index);
    if (followed == first_trips) {
      const auto meeting = exits.first_meeting(trip);
      if (!meeting) break;
      for (std::size_t index = 0; index < block.effects.size() && *meeting > trip; ++index)
        written(index) = continued(heads[index], *meeting - trip);
      trip = *meeting;
    }
    for (const Effect& effect : block.effects) memory.apply(effect, state, true);
    const Comparison comparison = comparison_in(state, block.flags);
    const auto passes = comparison.passes(block.test);
    if (!passes) break;
    if (*passes != (stays == 0)) return trip + 1;
    exits.observe(0, trip, comparison, block.test);
  }
  for (std::size_t index = 0; index < block.effects.size(); ++index) written(index) = heads[index][0];
  std::ranges::copy(flags, state.begin() + block.flags);
  return std::nullopt;
}

}  // namespace cyclecast::control
