// Instructions as the core executes them: a load, a computation and a store, each with its ports and latency.
#pragma once

#include <memory>
#include <string>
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
  std::vector<Demand> stalled_loads;  // Those of a store's demands that keep loads from L1.
  double latency = 0;
  double slots = 0;
  double call_cycles = 0;
  bool is_vector = false;  // Waits in the floating-point scheduler.
  unsigned forwarding_class = 0;
  std::vector<MicroOpInput> inputs;
  std::vector<Register> outputs;
  StoreSource forwarded_from;

  [[nodiscard]] bool loads() const { return type.kind == InstructionKind::load; }
  [[nodiscard]] bool stores() const { return type.kind == InstructionKind::store; }
  // From this one's start until `input` of another is ready.
  [[nodiscard]] double delay_to(const MicroOpInput& input) const;
};

// LLVM's scheduling model for a CPU with a machine file's corrections. Not for several threads at once.
class Core {
 public:
  // Throws InputError for a CPU or a port that LLVM does not know.
  Core(const Target& target, PortModel model);
  ~Core();
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;

  // The model, with LLVM's figures wherever it had none.
  [[nodiscard]] const PortModel& model() const;
  [[nodiscard]] const std::vector<std::string>& port_names() const;
  // The CPU whose scheduling model LLVM uses for this one; empty if it has its own.
  [[nodiscard]] std::string borrowed_from() const;

  // Throws Unsupported if the CPU lacks the instruction, or LLVM its scheduling data.
  // `after_store`: the last access before it was a store.
  [[nodiscard]] std::vector<MicroOp> translate(const Decoded& instruction, bool after_store);

 private:
  class Translator;
  std::unique_ptr<Translator> translator_;
};

}  // namespace cyclecast
