// What LLVM's scheduling model says an instruction costs, read through MCA's instruction builder.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/micro_ops.hpp"

namespace cyclecast {

struct Cost {
  std::vector<Demand> demands;
  double latency = 0;
  double slots = 0;
  unsigned forwarding_class = 0;
  std::vector<MicroOpInput> late_inputs;
};

class LlvmCosts {
 public:
  explicit LlvmCosts(const Target& target);
  ~LlvmCosts();
  LlvmCosts(const LlvmCosts&) = delete;
  LlvmCosts& operator=(const LlvmCosts&) = delete;

  // Nothing if the model lacks it. Precondition: no call and no return, for which MCA prints warnings.
  [[nodiscard]] std::optional<Cost> of(const llvm::MCInst& inst);
  // Of a plain load or store of that class.
  [[nodiscard]] std::optional<Cost> of_access(const InstructionClass& type);
  // Of the same x86 instruction with a register for its memory operand, if there is one.
  [[nodiscard]] std::optional<Cost> of_register_form(const llvm::MCInst& inst);
  // Of choosing lanes by an AVX-512 mask, which LLVM takes a masked move to do for nothing.
  [[nodiscard]] std::optional<Cost> of_masked_blend(int bits);
  // The ports that can add two general registers.
  [[nodiscard]] PortSet integer_ports();
  // What an x86 memory operand adds to LLVM's count of micro-operations.
  [[nodiscard]] double micro_ops_of_fused_load();

  [[nodiscard]] int issue_width() const;
  [[nodiscard]] int window() const;
  [[nodiscard]] int misprediction() const;
  [[nodiscard]] bool has_feature(const std::string& name) const;
  [[nodiscard]] std::string borrowed_from() const;

  [[nodiscard]] const std::vector<std::string>& port_names() const { return port_names_; }
  // A port or a group, in any letter case. Throws InputError.
  [[nodiscard]] PortSet ports_named(const std::string& name) const;
  // Adds the ports unless the name is known.
  PortSet add_ports(const std::string& name, int units);

 private:
  struct Parts;
  [[nodiscard]] std::optional<Cost> of_opcode(unsigned opcode);

  Target target_;
  std::vector<std::string> port_names_, group_names_;
  std::map<std::string, PortSet> ports_by_name_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cyclecast
