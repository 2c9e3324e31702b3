#include "engine/frontend/prebuilt/listed_loops.hpp"

#include <algorithm>

#include "engine/frontend/binary/loop_marks.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// The innermost place in the file that defines the function, and so not in a library's header.
Position own_position(const InlineChain& chain) {
  const auto own = std::ranges::find_if(
      chain, [&](const Position& each) { return each.file == chain.back().file && each.line > 0; });
  return own == chain.end() ? Position{} : *own;
}

// Without lines, where it starts. Else where its end is tested, by a counter if there is one.
Position position_of(const MachineLoop& loop) {
  std::optional<std::pair<int, Position>> best;
  for (const Instruction& instruction : loop.instructions) {
    const Position place = own_position(instruction.origin);
    const Block& block = loop.blocks[instruction.block];
    const bool ends = place.file != loop.symbol && instruction.branches && block.exits;
    const std::pair rank{ends ? int(block.tests_data) : 2, place};
    if (place.line > 0 && (!best || rank < *best)) best = rank;
  }
  return best ? best->second : Position{loop.symbol};
}

class Lister {
 public:
  Lister(BinaryFunction& function, const MachineCode& code)
      : function_(function), skeleton_(function.emitted.skeleton), code_(code) {}

  void run(const std::set<int>& long_copies) {
    function_.loops.resize(skeleton_.loops);
    function_.listed_calls.assign(skeleton_.calls, -1);
    for (const control::Frame& frame : skeleton_.frames) {
      control::Function& own = skeleton_.functions[frame.function];
      keep_searches_apart(own);
      for (int loop = int(own.loops.size()) - 1; loop > 0; --loop) describe(frame, loop);
      for (int loop = 1; loop < std::ssize(own.loops); ++loop) {
        if (is_innermost(own, loop) && !is_retry(own, loop)) list(frame, loop);
      }
      for (int loop = int(own.loops.size()) - 1; loop > 0; --loop) {
        if (!is_innermost(own, own.loops[loop].parent) && !is_retry(own, loop))
          function_.loops[frame.first_loop + own.loops[loop].parent].listed =
              function_.loops[frame.first_loop + loop].listed;
      }
      for (int site = 0; site < std::ssize(own.calls); ++site) {
        if (!long_copies.contains(frame.first_call + site)) continue;
        function_.listed_calls[frame.first_call + site] =
            row_for({callee_source_name(own.symbol), own_position(own.calls[site].origin)}, {});
      }
    }
    for (BinaryLoop& loop : function_.loops) {
      loop.is_remainder = std::ranges::any_of(function_.loops, [&](const BinaryLoop& other) {
        return other.listed == loop.listed && other.iterations > loop.iterations;
      });
    }
  }

 private:
  // A loop that data ends, and that then leaves the loop round it too, is no arm of that one.
  void keep_searches_apart(control::Function& function) const {
    for (const control::Block& block : function.blocks) {
      control::Loop& loop = function.loops[block.loop];
      const bool ends_both = std::ranges::any_of(
          block.edges, [&](const control::Edge& edge) { return edge.loop < loop.parent; });
      if (ends_both && code_.loops[loop.machine_loop].blocks[block.number].tests_data) loop.is_an_arm = false;
    }
  }

  [[nodiscard]] bool is_retry(const control::Function& function, int loop) const {
    const MachineLoop& code = code_.loops[function.loops[loop].machine_loop];
    return code.inner_loops.empty() && std::ranges::any_of(code.instructions, is_atomic) &&
           std::ranges::none_of(code.instructions, moves_data);
  }

  [[nodiscard]] bool is_innermost(const control::Function& function, int loop) const {
    for (int inner = loop + 1; inner < std::ssize(function.loops); ++inner) {
      if (!function.loops[inner].is_an_arm && !is_retry(function, inner) &&
          function.whole(function.loops[inner].parent) == loop)
        return false;
    }
    return loop > 0 && !function.loops[loop].is_an_arm;
  }

  void describe(const control::Frame& frame, int number) {
    const MachineLoop& loop = code_.loops[skeleton_.functions[frame.function].loops[number].machine_loop];
    const int element_bytes = element_bytes_of(loop);
    function_.loops[frame.first_loop + number] = {
        position_of(loop),
        0,
        element_bytes,
        loop.inner_loops.empty() ? elements_per_trip(loop, element_bytes).value : 1,
        false,
        is_retry(skeleton_.functions[frame.function], number)};
  }

  // Versions of one loop share their line or, where there are no lines, what they do in an iteration.
  int row_for(const ListedLoop& loop, const std::optional<VersionMark>& mark) {
    for (std::size_t row = 0; row < marks_.size(); ++row) {
      const Position& known = function_.listed[row].position;
      if (known.file == loop.position.file && (mark ? marks_[row] == mark : known.line == loop.position.line))
        return int(row);
    }
    function_.listed.push_back(loop);
    marks_.push_back(mark);
    return int(marks_.size()) - 1;
  }

  void list(const control::Frame& frame, int number) {
    const MachineLoop& code = code_.loops[skeleton_.functions[frame.function].loops[number].machine_loop];
    BinaryLoop& loop = function_.loops[frame.first_loop + number];
    const bool has_lines = loop.position.file != code.symbol;
    loop.listed = row_for({callee_source_name(code.symbol), loop.position},
                          has_lines ? std::nullopt : std::optional(mark_of(code, {loop.iterations})));
    loop.position = function_.listed[loop.listed].position;
  }

  BinaryFunction& function_;
  control::Skeleton& skeleton_;
  const MachineCode& code_;
  std::vector<std::optional<VersionMark>> marks_;  // By row.
};

}  // namespace

void list_loops(BinaryFunction& function, const MachineCode& code, const std::set<int>& long_copies) {
  Lister(function, code).run(long_copies);
}

}  // namespace cyclecast
