// Where a running function keeps the sizes and arrays of its kernel.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/program/kernel.hpp"
#include "validation/probes/interface.hpp"

namespace llvm {
class AllocaInst;
class Function;
}  // namespace llvm

namespace cyclecast::wrapping {

struct Wanted {
  std::string name;
  probes::Path path;                         // Without its root, which is ...
  std::optional<Home> home;                  // ... an argument or a global, or else ...
  std::vector<llvm::AllocaInst*> variables;  // ... whichever of these was set last.
};

// `functions` are the kernel's own and then the callees that are part of it, in unoptimised IR. What cannot
// be found is left out, and the prediction asks for it.
[[nodiscard]] std::vector<Wanted> wanted_by(const Kernel& kernel,
                                            const std::vector<llvm::Function*>& functions);

}  // namespace cyclecast::wrapping
