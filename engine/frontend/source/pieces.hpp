// Small objects passed by value, such as struct { int nx, ny; }, arrive packed into registers.
#pragma once

#include <optional>

namespace llvm {
class Function;
class Value;
}  // namespace llvm

namespace cyclecast {

struct Piece {
  int argument = 0;
  int first_bit = 0;  // In its register.
};

// Where an inlined callee unpacks what its caller packed, uses the member itself. True if it changed
// anything.
bool short_cut_packing(llvm::Function& function);

// Replaces the code that unpacks each member of an argument by a call that no analysis sees through.
void isolate_pieces(llvm::Function& function);
// Empty unless the value is such a call.
[[nodiscard]] std::optional<Piece> piece_of(const llvm::Value* value);

}  // namespace cyclecast
