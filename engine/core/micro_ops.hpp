// Instructions as the core executes them: a load, a computation and a store, each with its ports and latency.
#pragma once

#include <algorithm>
#include <vector>

#include "engine/core/ports.hpp"
#include "engine/frontend/binary/listing.hpp"

namespace cyclecast {

struct MicroOpInput {
  Register from = reg::none;
  // An accumulator may arrive late from some producers: their forwarding class (0: any), and the cycles.
  std::vector<std::pair<unsigned, int>> late;
};

struct StoreSource {
  int store = -1;  // A micro-operation.
  int trips = 0;   // How long ago.
};

struct MicroOp {
  int instruction = 0, block = 0;
  InstructionClass type;
  std::vector<Demand> demands;
  std::vector<Demand> stalled_loads;  // Those of its demands that keep loads from L1.
  double latency = 0;
  double slots = 0;
  double call_cycles = 0;
  double slowest = 0;      // If its operands decide its latency: the most.
  bool is_guess = false;   // LLVM has only a placeholder for it.
  bool is_vector = false;  // Waits in the floating-point scheduler.
  unsigned forwarding_class = 0;
  std::vector<MicroOpInput> inputs;
  std::vector<Register> outputs;
  StoreSource forwarded_from;

  [[nodiscard]] bool loads() const { return type.kind == InstructionKind::load; }
  [[nodiscard]] bool stores() const { return type.kind == InstructionKind::store; }
  // From this one's start until `input` of another is ready.
  [[nodiscard]] double delay_to(const MicroOpInput& input) const {
    for (const auto& [producer, cycles] : input.late) {
      if (producer == 0 || producer == forwarding_class)
        return std::max(std::min(latency, 1.0), latency - cycles);
    }
    return latency;
  }
};

}  // namespace cyclecast
