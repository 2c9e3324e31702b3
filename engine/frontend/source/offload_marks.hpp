// Offload directives leave no trace in the IR. Marks stand in for them there, so that inlining shows who
// reaches a directive, and what its names stand for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/program/offload_directives.hpp"

namespace llvm {
class CallInst;
class Module;
class Value;
}  // namespace llvm

namespace cyclecast {

// One without a name stands for the directive, and one follows for each of its names.
struct OffloadMark {
  int directive = 0;
  bool is_exact = true;  // Otherwise it opens the directive's function.
  std::string name;
  llvm::Value* value = nullptr;  // An array's address, or an integer.
};

// The module must be unoptimised.
void mark_offloads(llvm::Module& module, const std::vector<OffloadDirective>& directives);

[[nodiscard]] std::optional<OffloadMark> offload_mark(const llvm::CallInst& call);

}  // namespace cyclecast
