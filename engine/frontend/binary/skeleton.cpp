#include "engine/frontend/binary/skeleton.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "engine/frontend/binary/effects.hpp"
#include "engine/frontend/binary/effects_masks.hpp"
#include "engine/frontend/binary/listing.hpp"
#include "engine/frontend/binary/services.hpp"
#include "engine/frontend/binary/slicing.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Past these, a call counts as one whose code is not at hand.
constexpr std::size_t most_frames = 5000;
constexpr int most_blocks = 500'000;

// System V's and Arm's procedure call standards. The latter leaves the static chain open; this is LLVM's.
control::Convention convention_of(Isa isa) {
  if (isa == Isa::x86_64) return {{7, 6, 2, 1, 8, 9}, {0, 2}, 8, 10};
  return {{0, 1, 2, 3, 4, 5, 6, 7}, {0, 1}, 0, 15};
}

class SkeletonBuilder {
 public:
  SkeletonBuilder(const MachineCode& code, bool watched)
      : watched_(watched),
        code_(code),
        decoded_(*code.decoded),
        skeleton_{.convention = convention_of(decoded_.listing.target.isa),
                  .addresses = decoded_.listing.addresses} {
    for (const auto& [symbol, outline] : decoded_.outlines) {
      if (outline.address != 0) at_address_.try_emplace(outline.address, symbol);
    }
  }

  control::Skeleton build(const std::string& symbol) {
    add_frame(function_number(symbol), -1, -1);
    for (int frame = 0; frame < std::ssize(skeleton_.frames); ++frame) {
      const int function = skeleton_.frames[frame].function;
      for (std::size_t site = 0; site < skeleton_.functions[function].calls.size(); ++site) {
        const control::CallSite call = skeleton_.functions[function].calls[site];
        if (!call.in_place && decoded_.outlines.contains(call.callee))
          add_frame(function_number(call.callee), frame, int(site));
      }
      for (const std::string& taken : std::set(addresses_taken_[function]))
        add_frame(function_number(taken), frame, -1);
    }
    slice(skeleton_);
    return std::move(skeleton_);
  }

 private:
  void add_frame(int function, int caller, int site) {
    for (int outer = caller; outer >= 0; outer = skeleton_.frames[outer].caller) {
      if (skeleton_.frames[outer].function == function) return;
    }
    if (skeleton_.frames.size() == most_frames || skeleton_.blocks > most_blocks) return;
    if (caller >= 0) skeleton_.frames[caller].callees.push_back(int(skeleton_.frames.size()));
    skeleton_.frames.push_back(
        {function, caller, site, skeleton_.blocks, skeleton_.edges, skeleton_.loops, skeleton_.calls});
    const control::Function& added = skeleton_.functions[function];
    skeleton_.blocks += int(added.blocks.size());
    skeleton_.edges += added.edges;
    skeleton_.loops += int(added.loops.size());
    skeleton_.calls += int(added.calls.size());
  }

  int function_number(const std::string& symbol) {
    const auto [entry, is_new] = numbers_.try_emplace(symbol, skeleton_.functions.size());
    if (!is_new) return entry->second;
    control::Function& function = skeleton_.functions.emplace_back(decoded_.outlines.at(symbol));
    addresses_taken_.emplace_back();
    for (int index = 0; index < std::ssize(function.blocks); ++index) {
      const int loop = function.loops[function.blocks[index].loop].machine_loop;
      const auto& instructions = code_.loops[loop].instructions;
      const auto own =
          std::ranges::equal_range(instructions, function.blocks[index].number, {}, &Instruction::block);
      std::vector<const Decoded*> so_far;
      for (const Instruction& instruction : own) {
        const int listed = decoded_.loops[loop].instructions[&instruction - instructions.data()];
        so_far.push_back(&decoded_.listing.instructions[listed]);
        if (watched_ && instruction.memory && !instruction.memory->local && instruction.callee.empty())
          add_watch(function, {index, int(&instruction - instructions.data())}, *so_far.back());
        add_instruction(function, index, instruction, so_far);
      }
    }
    return entry->second;
  }

  void add_watch(control::Function& function, control::Watch watch, const Decoded& decoded) const {
    if (!decoded.access || function.watches.size() == std::numeric_limits<control::Slot>::max()) return;
    const Sum& sum = decoded.access->address;
    const std::uint64_t symbol = sum.symbol < 0 ? 0 : decoded_.listing.symbols[sum.symbol].address;
    function.blocks[watch.block].effects.push_back(
        {control::Op::observe,
         64,
         control::Slot(function.watches.size()),
         EffectWriter::general(sum.first),
         {EffectWriter::general(sum.second), sum.second_scale, std::int64_t(symbol + sum.constant)}});
    watch.chained = decoded.access->general && std::ranges::any_of(decoded.writes, [&](Register written) {
                      return written == sum.first || written == sum.second;
                    });
    function.watches.push_back(watch);
  }

  void add_instruction(control::Function& function, int index, const Instruction& instruction,
                       std::span<const Decoded* const> so_far) {
    using control::Op;
    const Decoded& decoded = *so_far.back();
    control::Block& block = function.blocks[index];
    ++block.instructions;
    block.tries_atomically |= starts_with_any(instruction.text, {"cas", "stxr", "stlxr"}) ||
                              instruction.callee.starts_with("__aarch64_cas");
    block.test = decoded.test;
    block.flags = decoded.tested_flags;
    block.origin = instruction.origin;
    // What moves with a loop is the program's data.
    const bool moves = instruction.memory && instruction.memory->motion != Motion::fixed;
    for (control::Effect effect : effects_after(so_far)) {
      if (moves && effect.op == Op::load) effect.op = Op::look_up;
      if (!moves || effect.op != Op::store) block.effects.push_back(effect);
      const auto named = effect.operand.b == control::slot::zero ? at_address_.find(effect.operand.constant)
                                                                 : at_address_.end();
      if (named != at_address_.end() && instruction.callee.empty() && effect.op == Op::bit_or)
        addresses_taken_.back().insert(named->second);
    }
    if (instruction.callee.empty()) return;
    control::CallSite& site = function.calls.emplace_back(call_site_of(instruction.callee));
    site.origin = instruction.origin;
    site.block = index;
    site.in_place = decoded.flow == Flow::next;
    site.tail = !site.in_place && decoded.flow != Flow::call;
    block.effects.push_back(
        {Op::call, 64, control::Slot(function.calls.size() - 1), decoded.callee_slot, decoded.copied_bytes});
    if (!site.in_place) {
      block.effects.push_back(
          {.target = control::slot::first_lane, .detail = 2 * control::slot::lanes_per_vector});
      return;
    }
    for (const Register written : decoded.writes) {
      if (reg::is_general(written)) block.effects.push_back({.target = control::Slot(written), .detail = 1});
    }
  }

  bool watched_;
  const MachineCode& code_;
  const DecodedCode& decoded_;
  control::Skeleton skeleton_;
  std::map<std::string, int> numbers_;
  std::map<std::uint64_t, std::string> at_address_;
  std::vector<std::set<std::string>> addresses_taken_;  // By function: as for a parallel region's body.
};

}  // namespace

std::optional<control::Skeleton> skeleton_of(const MachineCode& code, const std::string& symbol,
                                             bool watched) {
  if (!code.decoded->outlines.contains(symbol)) return std::nullopt;
  return SkeletonBuilder(code, watched).build(symbol);
}

}  // namespace cyclecast
