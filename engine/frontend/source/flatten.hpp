// Brings unoptimised IR into the form that the analysis reads, with every loop still as it was written.
#pragma once

#include <utility>
#include <vector>

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace llvm {
class BranchInst;
}

namespace cyclecast {

// Adds a copy of the function to its module, with its callees inlined, its variables in registers and its
// error paths cut. The copy is for reading only: it may load where the original did not.
[[nodiscard]] llvm::Function& flattened(llvm::Function& original);
// The successor that a branch of a copy takes when the source's condition holds.
[[nodiscard]] unsigned holding_successor(const llvm::Instruction& branch);
// The same for each conditional branch of a function as the compiler's front end made it.
[[nodiscard]] std::vector<std::pair<llvm::BranchInst*, unsigned>> holding_successors(
    llvm::Function& unoptimised);

}  // namespace cyclecast
