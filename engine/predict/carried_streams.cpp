#include "engine/predict/carried_streams.hpp"

#include <algorithm>
#include <map>

#include "engine/program/polynomial.hpp"

namespace cyclecast {
namespace {

// Iterations; a judgement. A chain that is spread over more limits no loop, and each distance costs a
// schedule.
constexpr std::int64_t furthest_carry = 64;

// Machine code sees the distance between these by itself.
bool is_one_stream(const SourceAccess& a, const SourceAccess& b) {
  return a.array == b.array && a.stores == b.stores && normalised(a.address - b.address).constant();
}

class StreamFinder {
 public:
  StreamFinder(const BoundKernel& bound, int loop, const MachineLoop& code)
      : bound_(bound), source_(bound.kernel.loops[loop]), code_(code) {}

  [[nodiscard]] std::int64_t start_of(const SourceAccess& access) const {
    return access.address.at(std::array<std::int64_t, max_nest_depth>{}, bound_.sizes);
  }

  // Where the lowest of the accesses that move with this one starts.
  [[nodiscard]] std::int64_t lowest_start(const SourceAccess& access) const {
    std::int64_t lowest = start_of(access);
    for (const SourceAccess& other : source_.accesses) {
      if (is_one_stream(access, other)) lowest = std::min(lowest, start_of(other));
    }
    return lowest;
  }

  // The lowest operand of the stream that stands for the access. A load that is folded into arithmetic has
  // lost its column, and is known by being no other access's.
  [[nodiscard]] const MemoryOperand* operand_of(const SourceAccess& access,
                                                const MemoryOperand* store) const {
    std::map<int, int> evidence;  // By stream.
    std::map<int, const MemoryOperand*> lowest;
    for (const Instruction& instruction : code_.instructions) {
      if (!moves_data(instruction) || instruction.memory->motion != Motion::constant_step) continue;
      const MemoryOperand& operand = *instruction.memory;
      if (!(access.stores ? operand.stores : operand.loads)) continue;
      if (store != nullptr && (operand.stream == store->stream || operand.step != store->step)) continue;
      evidence[operand.stream] += evidence_for(access, instruction.origin);
      const MemoryOperand*& known = lowest[operand.stream];
      if (known == nullptr || operand.offset < known->offset) known = &operand;
    }
    const auto best = std::ranges::max_element(evidence, {}, &std::pair<const int, int>::second);
    return best == evidence.end() || best->second <= 0 ? nullptr : lowest[best->first];
  }

 private:
  [[nodiscard]] int evidence_for(const SourceAccess& access, const InlineChain& origin) const {
    constexpr int same_line = 1, same_column = 4;
    for (const SourceAccess& other : source_.accesses) {
      if (other.stores == access.stores && std::ranges::count(origin, other.position) > 0 &&
          (&other == &access || other.position != access.position))
        return is_one_stream(access, other) ? same_column : -same_column;
    }
    return std::ranges::count(origin, access.position.line, &Position::line) > 0 ? same_line : 0;
  }

  const BoundKernel& bound_;
  const SourceLoop& source_;
  const MachineLoop& code_;
};

bool moves_alike(const SourceAccess& a, const SourceAccess& b) {
  return a.array == b.array && a.strides && a.strides == b.strides && !a.index && !b.index && !a.packing;
}

}  // namespace

std::vector<StreamDistance> carried_streams(const BoundKernel& bound, int loop, const MachineLoop& code) {
  std::vector<StreamDistance> found;
  if (loop < 0 || !code.inner_loops.empty()) return found;
  const StreamFinder finder(bound, loop, code);
  const double furthest = std::min<double>(furthest_carry, bound.loops[loop].mean_trips() - 1);
  for (const SourceAccess& store : bound.kernel.loops[loop].accesses) {
    if (!store.stores) continue;
    for (const SourceAccess& load : bound.kernel.loops[loop].accesses) {
      if (load.stores || !moves_alike(store, load)) continue;
      const double behind = static_cast<double>(finder.start_of(store) - finder.start_of(load)) /
                            static_cast<double>(store.strides->back().at({}, bound.sizes));
      if (!(behind > 0 && behind <= furthest) || normalised(store.address - load.address).constant())
        continue;
      const MemoryOperand* stored = finder.operand_of(store, nullptr);
      const MemoryOperand* loaded = stored == nullptr ? nullptr : finder.operand_of(load, stored);
      if (loaded == nullptr || std::ranges::count(found, loaded->stream, &StreamDistance::stream) > 0)
        continue;
      found.push_back(
          {loaded->stream, stored->stream,
           stored->offset - loaded->offset + finder.lowest_start(load) - finder.lowest_start(store)});
    }
  }
  return found;
}

}  // namespace cyclecast
