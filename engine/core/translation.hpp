// From instructions to micro-operations.
#pragma once

#include <memory>
#include <string>

#include "engine/core/micro_ops.hpp"

namespace cyclecast {

// LLVM's scheduling model for a CPU with a machine file's corrections. Not for several threads at once.
class Core {
 public:
  // Throws InputError for a CPU or a port that LLVM does not know.
  // With `slow_operands`, instructions whose time depends on data take their longest.
  Core(const Target& target, PortModel model, bool slow_operands = false);
  ~Core();
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;

  // The model, with LLVM's figures wherever it had none.
  [[nodiscard]] const PortModel& model() const;
  [[nodiscard]] const std::vector<std::string>& port_names() const;
  // The CPU whose scheduling model LLVM uses for this one; empty if it has its own.
  [[nodiscard]] std::string borrowed_from() const;

  // Throws Unsupported if the CPU lacks the instruction, or LLVM its scheduling data.
  // `before`: the last access before it, if any.
  [[nodiscard]] std::vector<MicroOp> translate(const Decoded& instruction, const DecodedAccess* before);

 private:
  class Translator;
  std::unique_ptr<Translator> translator_;
};

}  // namespace cyclecast
