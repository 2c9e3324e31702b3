#include "engine/frontend/binary/loop_marks.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cyclecast {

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

VersionMark mark_of(const MachineLoop& loop, IterationsPerTrip per_trip) {
  VersionMark mark{loop.parent};
  for (const auto& instruction : loop.instructions) {
    mark.flops += instruction.operations.total() / per_trip.value;
    if (moves_data(instruction) && instruction.memory->stores)
      mark.stored_bytes += instruction.memory->bytes / per_trip.value;
  }
  return mark;
}

}  // namespace cyclecast
