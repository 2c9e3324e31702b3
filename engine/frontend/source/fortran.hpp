// What reading Fortran adds to reading C.
#pragma once

#include <functional>
#include <vector>

#include "engine/program/kernel.hpp"
#include "engine/program/record_layout.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace cyclecast {

// The IR is always flang's. These say how gfortran's code differs, and are asked at most once.
struct GfortranFacts {
  std::function<RecordLayouts()> layouts;
  std::function<std::vector<Position>()> temporaries;
};

// Does nothing for other languages.
class FortranReader {
 public:
  // Rewrites the module. `gfortran` is null if flang makes the machine code.
  FortranReader(llvm::Module& module, const GfortranFacts* gfortran);

  // Of a contained procedure whose sizes or arrays only its host's code can give: that host. Else null.
  [[nodiscard]] llvm::Function* needed_host(llvm::Function& function) const;
  // Says where the machine code finds the kernel's inputs.
  void place_inputs(Kernel& kernel, llvm::Function& function);

 private:
  const GfortranFacts* gfortran_;
  bool is_fortran_;
  std::optional<RecordLayouts> layouts_;
};

}  // namespace cyclecast
