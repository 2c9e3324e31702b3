#include "engine/frontend/matching/matching.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/frontend/binary/loop_marks.hpp"
#include "engine/frontend/binary/skeleton.hpp"
#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/matching/origins.hpp"
#include "engine/frontend/matching/reading_calls.hpp"

namespace cyclecast {
namespace {

using Votes = std::map<int, double>;  // By source loop.

bool is_work(const Instruction& instruction) {
  return instruction.operations.total() > 0 || !instruction.callee.empty() || moves_data(instruction);
}

// What tells loops in one place apart: the shares of their kinds of arithmetic, and whether they store.
struct Mix {
  Operations operations;
  bool stores = false;

  [[nodiscard]] double distance_to(const Mix& other) const {
    double distance = stores == other.stores ? 0 : 1;
    for (const auto kind :
         {&Operations::adds, &Operations::multiplies, &Operations::divides, &Operations::roots})
      distance += std::abs(operations.*kind / std::max(1.0, operations.total()) -
                           other.operations.*kind / std::max(1.0, other.operations.total()));
    return distance;
  }
};

Mix mix_of(const SourceLoop& loop) {
  Mix mix{.stores = std::ranges::any_of(loop.accesses, &SourceAccess::stores)};
  for (const Step& step : loop.steps) mix.operations.add(step.operations);
  return mix;
}

Mix mix_of(const MachineLoop& loop) {
  Mix mix;
  for (const Instruction& instruction : loop.instructions) {
    mix.operations.add(instruction.operations);
    mix.stores |= moves_data(instruction) && instruction.memory->stores;
  }
  return mix;
}

std::vector<Ownership> shares_of(const Votes& votes) {
  double all = 0;
  for (const auto& [loop, count] : votes) all += count;
  std::vector<Ownership> owners;
  for (const auto& [loop, count] : votes) owners.push_back({loop, count / all});
  return owners;
}

// A compiler also packs the operations of one iteration.
void limit_lanes(std::vector<EmittedBlock>& blocks, const MachineLoop& loop) {
  const auto steps = [](const Instruction& each) {
    return moves_data(each) && each.memory->motion == Motion::constant_step;
  };
  if (std::ranges::none_of(loop.instructions, steps) ||
      elements_per_trip(loop, element_bytes_of(loop)).value > 1)
    return;
  for (EmittedBlock& block : blocks) {
    for (Trace& trace : block.traces) trace.lanes = 1;
  }
}

class Attribution {
 public:
  Attribution(const Kernel& kernel, const MachineCode& code, control::Skeleton skeleton)
      : kernel_(kernel), code_(code), origins_(kernel), emitted_{std::move(skeleton)} {
    emitted_.blocks.resize(emitted_.skeleton.blocks);
    emitted_.open_ends.resize(emitted_.skeleton.loops);
    emitted_.call_owners.resize(emitted_.skeleton.calls);
  }

  Emitted run() {
    const control::Skeleton& skeleton = emitted_.skeleton;
    for (const control::Frame& frame : skeleton.frames) {
      InlineChain& callers = callers_.emplace_back(frame.caller < 0 ? InlineChain() : callers_[frame.caller]);
      if (frame.site >= 0) {
        const InlineChain& call = skeleton.function_of(frame.caller).calls[frame.site].origin;
        callers.insert(callers.begin(), call.begin(), call.end());
      }
      const control::Function& function = skeleton.functions[frame.function];
      for (int loop = 0; loop < std::ssize(function.loops); ++loop) attribute(frame, function, loop);
      for (std::size_t call = 0; call < function.calls.size(); ++call)
        emitted_.call_owners[frame.first_call + call] =
            loops_at(function.calls[call].origin, {.stores = true}).front();
    }
    for (const control::Frame& frame : skeleton.frames) mark_arms(frame);
    emitted_.readings = reading_calls(kernel_, skeleton);
    return std::move(emitted_);
  }

 private:
  // Such a machine loop leads into the one round it, and its counter ends both.
  void mark_arms(const control::Frame& frame) {
    control::Function& function = emitted_.skeleton.functions[frame.function];
    for (int loop = 1; loop < std::ssize(function.loops); ++loop) {
      const int parent = function.loops[loop].parent;
      bool joins = false, ends_both = false;
      for (const control::Block& block : function.blocks) {
        for (const control::Edge& edge : block.edges) {
          joins |= block.loop == loop && edge.loop == parent;
          ends_both |= block.loop == loop && edge.loop < parent;
        }
      }
      function.loops[loop].is_an_arm = joins && ends_both && !emitted_.open_ends[frame.first_loop + loop];
    }
  }

  // Of loops in one place, those that do what the machine code does.
  std::vector<int> loops_at(InlineChain place, const Mix& mix) {
    place.insert(place.end(), callers_.back().begin(), callers_.back().end());
    std::vector<int> loops = origins_.loops_at(place);
    if (loops.size() == 1) return loops;
    const auto distance = [&](int loop) {
      return loop < 0 ? HUGE_VAL : mix.distance_to(mix_of(kernel_.loops[loop]));
    };
    const double least = distance(std::ranges::min(loops, {}, distance));
    std::erase_if(loops, [&](int loop) { return distance(loop) > least; });
    return loops;
  }

  [[nodiscard]] bool is_within(int inner, int outer) const {
    while (inner > outer && inner >= 0) inner = kernel_.loops[inner].parent;
    return inner == outer;
  }

  // An innermost machine loop belongs to the innermost source loops that work in it, whatever else was moved
  // there.
  [[nodiscard]] Votes innermost_of(const Votes& votes) const {
    Votes innermost = votes;
    std::erase_if(innermost, [&](const auto& vote) {
      return std::ranges::any_of(votes, [&](const auto& other) {
        return other.first != vote.first &&
               (vote.first == outside_loops || is_within(other.first, vote.first));
      });
    });
    return innermost;
  }

  void attribute(const control::Frame& frame, const control::Function& function, int number) {
    const MachineLoop& loop = code_.loops[function.loops[number].machine_loop];
    const Mix mix = mix_of(loop);
    std::vector<EmittedBlock> blocks(loop.blocks.size());
    std::vector<Votes> by_block(loop.blocks.size());
    Votes working, all;
    for (const Instruction& instruction : loop.instructions) {
      const std::vector<int> owners = loops_at(instruction.origin, mix);
      const int owner = owners.front();
      add_instruction(blocks[instruction.block], instruction, owner);
      if (owner == outside_loops && (instruction.origin.empty() || instruction.origin.front().line == 0))
        continue;
      for (const int each : owners) {
        const double vote = 1 / double(owners.size());
        by_block[instruction.block][each] += vote;
        all[each] += vote;
        if (is_work(instruction) && each != outside_loops) working[each] += vote;
      }
    }
    if (all.empty()) all[outside_loops] = 1;
    limit_lanes(blocks, loop);
    const bool is_innermost = !loop.is_function && loop.inner_loops.empty();
    const auto of_loop = shares_of(is_innermost ? innermost_of(working.empty() ? all : working) : all);
    for (std::size_t index = 0; index < function.blocks.size(); ++index) {
      const control::Block& block = function.blocks[index];
      if (block.loop != number) continue;
      EmittedBlock& emitted = emitted_.blocks[frame.first_block + index] = std::move(blocks[block.number]);
      emitted.owners =
          is_innermost || by_block[block.number].empty() ? of_loop : shares_of(by_block[block.number]);
    }
    const int main_owner = std::ranges::max(of_loop, {}, &Ownership::share).loop;
    if (!loop.is_function)
      emitted_.open_ends[frame.first_loop + number] =
          open_end(loop, is_innermost ? main_owner : outside_loops);
  }

  void add_instruction(EmittedBlock& block, const Instruction& instruction, int owner) const {
    block.work += int(is_work(instruction));
    block.flops += instruction.operations.total();
    if (const auto& memory = instruction.memory; memory && memory->stores && !memory->local) {
      block.stored_bytes += memory->bytes;
      block.streamed_bytes += moves_data(instruction) ? memory->bytes : 0;
    }
    if (owner < 0 || instruction.origin.empty()) return;
    const auto trace = origins_.trace_of(instruction, owner);
    if (!trace) return;
    const auto same = std::ranges::find_if(
        block.traces, [&](const Trace& known) { return known.loop == owner && known.guard == trace->guard; });
    Trace& kept = same == block.traces.end() ? block.traces.emplace_back(*trace) : *same;
    kept.lanes = std::max(kept.lanes, trace->lanes);
  }

  [[nodiscard]] bool is_open(int loop) const {
    return loop >= 0 && (!kernel_.loops[loop].trips || kernel_.loops[loop].exits_early);
  }

  // By how far its addresses move.
  [[nodiscard]] static std::optional<double> iterations_per_trip(const MachineLoop& loop,
                                                                 const SourceLoop& source) {
    std::set<std::int64_t> steps, strides;
    for (const Instruction& instruction : loop.instructions) {
      if (moves_data(instruction) && instruction.memory->motion == Motion::constant_step)
        steps.insert(std::abs(instruction.memory->step));
    }
    for (const SourceAccess& access : source.accesses) {
      if (access.strides) strides.insert(std::abs(access.strides->back().constant().value_or(0)));
    }
    strides.erase(0);
    if (steps.empty() || strides.empty()) return std::nullopt;
    return std::max(1.0, double(*steps.begin()) / double(*strides.begin()));
  }

  std::optional<OpenEnd> open_end(const MachineLoop& loop, int owner) {
    std::multiset<InlineChain> tests;
    for (const Instruction& instruction : loop.instructions) {
      const Block& block = loop.blocks[instruction.block];
      if (!instruction.branches || !block.exits) continue;
      const int tested = loops_at(instruction.origin, mix_of(loop)).front();
      if (!is_open(owner) && is_open(tested)) owner = tested;
      if (block.tests_data) tests.insert(instruction.origin);
    }
    if (!is_open(owner)) return std::nullopt;
    const double copies = tests.empty() ? 1 : double(tests.count(*tests.begin()));
    return OpenEnd{owner, std::max(1.0, double(tests.size())) /
                              iterations_per_trip(loop, kernel_.loops[owner]).value_or(copies)};
  }

  const Kernel& kernel_;
  const MachineCode& code_;
  Origins origins_;
  Emitted emitted_;
  std::vector<InlineChain> callers_;  // By frame, up to the one at hand: the calls that lead to it.
};

}  // namespace

OrUnknown<Emitted> emitted_for(const Kernel& kernel, const MachineCode& code) {
  if (auto skeleton = skeleton_of(code, kernel.symbol))
    return Attribution(kernel, code, std::move(*skeleton)).run();
  return says::function_dissolved({}, kernel.name);
}

Emitted emitted_alone(control::Skeleton skeleton, const MachineCode& code) {
  const Kernel without_loops;
  return Attribution(without_loops, code, std::move(skeleton)).run();
}

}  // namespace cyclecast
