// flang leaves some array statements to its library. The analysis needs them as plain loads, stores and
// loops.
#pragma once

namespace llvm {
class Instruction;
class Module;
}  // namespace llvm

namespace cyclecast {

// Assignments, the packing of arguments, and `allocate`. A call that it cannot spell out stays.
// `uses_library`: the machine code makes these calls too.
void spell_out_fortran_runtime(llvm::Module& module, bool uses_library);

// Of the branch that heads a loop: the machine code calls flang's library in its place.
[[nodiscard]] bool stands_for_assignment(const llvm::Instruction& head);

}  // namespace cyclecast
