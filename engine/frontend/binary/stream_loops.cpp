#include "engine/frontend/binary/stream_loops.hpp"

#include <algorithm>
#include <set>

#include "engine/frontend/binary/readers.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string name_of_loop(const MachineLoop& loop) {
  if (!loop.symbol.empty()) return callee_source_name(loop.symbol);
  return loop.label.empty() ? "loop" : loop.label;
}

int element_bytes_of(const MachineLoop& loop) {
  // Compilers move doubles with instructions for floats, so arithmetic outvotes any likely number of moves.
  constexpr int votes_of_arithmetic = 100;
  std::map<int, int> votes;
  for (const auto& instruction : loop.instructions) {
    const Operations& work = instruction.operations;
    const double lanes = std::max({work.adds, work.multiplies, work.divides, work.roots});
    if (lanes > 0 && instruction.vector_bytes > 0)
      votes[static_cast<int>(instruction.vector_bytes / lanes)] += votes_of_arithmetic;
    if (moves_data(instruction) && instruction.memory->element_bytes > 0)
      votes[instruction.memory->element_bytes] += lanes > 0 ? votes_of_arithmetic : 1;
  }
  if (votes.empty()) return sizeof(double);
  const auto rank = [](const auto& vote) { return std::pair(vote.second, vote.first); };
  return std::ranges::max_element(votes, {}, rank)->first;
}

// Elements per trip of the stream that moves the most.
IterationsPerTrip elements_per_trip(const MachineLoop& loop, int element_bytes) {
  constexpr std::int64_t beyond_any_offset = std::int64_t{1} << 40;
  std::map<int, std::set<std::int64_t>> touched;  // By stream: the elements of one step.
  for (const auto& instruction : loop.instructions) {
    if (!moves_data(instruction)) continue;
    const MemoryOperand& operand = *instruction.memory;
    if (operand.gathers || operand.motion == Motion::irregular) continue;
    const auto period = operand.motion == Motion::constant_step ? std::abs(operand.step) : beyond_any_offset;
    for (int byte = 0; byte + element_bytes <= operand.bytes; byte += element_bytes)
      touched[operand.stream].insert(((operand.offset + byte) % period + period) % period);
  }
  std::size_t most = 1;
  for (const auto& [stream, elements] : touched) most = std::max(most, elements.size());
  return {static_cast<double>(most)};
}

// What the versions of one source loop have in common.
struct VersionMark {
  int parent = -1;
  double flops = 0, stored_bytes = 0;  // Per iteration.

  bool operator==(const VersionMark&) const = default;
};

VersionMark mark_of(const MachineLoop& loop, IterationsPerTrip per_trip) {
  VersionMark mark{loop.parent};
  for (const auto& instruction : loop.instructions) {
    mark.flops += instruction.operations.total() / per_trip.value;
    if (moves_data(instruction) && instruction.memory->stores)
      mark.stored_bytes += instruction.memory->bytes / per_trip.value;
  }
  return mark;
}

// A compiler puts narrower versions of a loop round its main one, for the iterations that this leaves over.
void link_versions(std::vector<StreamLoop>& loops, const MachineCode& code) {
  std::vector<VersionMark> marks;
  marks.reserve(loops.size());
  for (const StreamLoop& each : loops) marks.push_back(mark_of(code.loops[each.loop], each.iterations));
  for (std::size_t own = 0; own < loops.size(); ++own) {
    for (std::size_t other = 0; other < loops.size(); ++other) {
      if (marks[other] == marks[own] && loops[other].iterations > loops[own].iterations)
        loops[own].wider_versions.push_back(loops[other].iterations);
    }
  }
}

std::vector<int> chosen_loops(const MachineCode& code, const std::string& file, const std::string& only) {
  std::vector<int> loops = code.marked;
  for (int i = 0; code.marked.empty() && i < std::ssize(code.loops); ++i) {
    if (!code.loops[i].is_function && code.loops[i].inner_loops.empty()) loops.push_back(i);
  }
  if (loops.empty()) {
    throw InputError(
        file +
        ": no loop; to time straight-line code, put it between the comments LLVM-MCA-BEGIN and LLVM-MCA-END");
  }
  if (only.empty()) return loops;
  std::vector<std::string> names;
  for (const int i : loops) add_once(names, name_of_loop(code.loops[i]));
  std::erase_if(loops, [&](int i) {
    const MachineLoop& loop = code.loops[i];
    return only != loop.symbol && only != loop.label && lower_case(only) != lower_case(name_of_loop(loop));
  });
  if (loops.empty())
    throw InputError(
        fmt::format("{}: no function or label '{}' with a loop; {}", file, only, suggest(only, names)));
  return loops;
}

}  // namespace

std::vector<Function> read_stream_loops(const std::filesystem::path& file, const std::string& only,
                                        const Target& target) {
  const auto code = std::make_shared<const MachineCode>(read_assembly(file, target));
  std::vector<StreamLoop> loops;
  for (const int index : chosen_loops(*code, file.string(), only)) {
    const MachineLoop& loop = code->loops[index];
    const int element_bytes = element_bytes_of(loop);
    loops.push_back({index,
                     {is_standard_input(file) ? "stdin" : file.filename(), loop.line},
                     element_bytes,
                     elements_per_trip(loop, element_bytes)});
  }
  if (code->marked.empty()) link_versions(loops, *code);
  std::vector<Function> functions;
  functions.reserve(loops.size());
  for (const StreamLoop& each : loops)
    functions.push_back({name_of_loop(code->loops[each.loop]), code, each});
  return functions;
}

}  // namespace cyclecast
