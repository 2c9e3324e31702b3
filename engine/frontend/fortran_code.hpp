// Finds the machine code of Fortran procedures, whose names and linkage differ between the compilers.
#pragma once

#include <map>
#include <memory>

#include "engine/frontend/toolchain/compiler.hpp"
#include "engine/program/program.hpp"

namespace cyclecast {

class FortranCode {
 public:
  FortranCode(const Compiler& compiler, const Target& target, std::shared_ptr<const MachineCode> code)
      : compiler_(compiler), target_(target), code_(std::move(code)) {}

  // Code that has the procedure, with the calling convention of its source. Where the compiler inlined or
  // changed a private or contained one, that takes another compilation. Gives the kernel that code's symbols.
  [[nodiscard]] std::shared_ptr<const MachineCode> adopt(Kernel& kernel);

 private:
  std::shared_ptr<const MachineCode> variant(const std::vector<std::string>& flags);
  std::shared_ptr<const MachineCode> adopt_from_flang(const Kernel& kernel);

  const Compiler& compiler_;
  const Target& target_;
  std::shared_ptr<const MachineCode> code_, exported_;
  std::map<std::vector<std::string>, std::shared_ptr<const MachineCode>> variants_;
};

}  // namespace cyclecast
