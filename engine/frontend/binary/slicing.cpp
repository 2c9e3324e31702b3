#include "engine/frontend/binary/slicing.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <ranges>
#include <utility>

namespace cyclecast::control {
namespace {

using Needed = std::bitset<slot::count>;  // The first slot of a comparison stands for all three.

// From what is needed after an effect to what is needed before it. False if the effect is not.
bool step_back(const Effect& effect, const Convention& convention, Needed& needed) {
  if (effect.op == Op::call) {
    for (const Slot argument : convention.arguments) needed.set(argument);
    needed.set(slot::stack_pointer);
  } else if (effect.op != Op::store && effect.op != Op::observe) {
    bool used = false;
    for (int index = 0; index < (effect.op == Op::forget ? effect.detail : 1); ++index) {
      used |= needed[effect.target + index];
      needed.reset(effect.target + index);
    }
    if (!used) return false;
  }
  if (effect.op == Op::select || effect.op == Op::compare_if) needed.set(slot::flags);
  needed.set(effect.a).set(effect.operand.b);
  return true;
}

// A callee hands all general registers back to its caller.
void slice_function(Function& function, const Convention& convention, bool is_called) {
  std::vector<Needed> before(function.blocks.size());
  const auto after = [&](const Block& block) {
    Needed needed(block.returns && is_called ? (std::uint64_t{1} << slot::zero) - 1 : 0);
    for (const Edge& edge : block.edges) needed |= before[edge.to];
    if (block.edges.size() > 1) needed.set(block.flags);
    return needed;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto index = function.blocks.size(); index-- > 0;) {
      Needed needed = after(function.blocks[index]);
      for (const Effect& effect : function.blocks[index].effects | std::views::reverse)
        step_back(effect, convention, needed);
      changed |= std::exchange(before[index], needed) != needed;
    }
  }
  for (Block& block : function.blocks) {
    Needed needed = after(block);
    std::vector<Effect> kept;
    for (const Effect& effect : block.effects | std::views::reverse) {
      const bool forgets_lanes = effect.op == Op::forget && effect.target >= slot::first_lane;
      for (Slot lane = effect.target; forgets_lanes && lane < effect.target + effect.detail; ++lane) {
        if (needed[lane]) kept.push_back({.target = lane, .detail = 1});
      }
      if (step_back(effect, convention, needed) && !forgets_lanes) kept.push_back(effect);
    }
    block.effects.assign(kept.rbegin(), kept.rend());
  }
}

}  // namespace

void slice(Skeleton& skeleton) {
  std::map<Slot, Slot> lanes;
  const auto renumber = [&](Slot& place) {
    if (place >= slot::first_lane)
      place = lanes.try_emplace(place, slot::first_lane + lanes.size()).first->second;
  };
  for (Function& function : skeleton.functions) {
    slice_function(function, skeleton.convention, &function != &skeleton.functions.front());
    for (Block& block : function.blocks) {
      for (Effect& effect : block.effects) {
        if (effect.op != Op::call && effect.op != Op::observe) renumber(effect.target);
        renumber(effect.a);
        renumber(effect.operand.b);
      }
    }
  }
  skeleton.slots = slot::first_lane + int(lanes.size());
}

}  // namespace cyclecast::control
