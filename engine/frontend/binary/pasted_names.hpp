// Function names as listings show them.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cyclecast {

// "scale" for `void ns::scale<double>(long, double*)`, `scale@plt` and MSVC's `?scale@@YAXH@Z`. Always fit to
// be a label.
[[nodiscard]] std::string label_for(llvm::StringRef shown);

// Whether an instruction with this mnemonic, of either instruction set, calls or jumps.
[[nodiscard]] bool is_call_mnemonic(llvm::StringRef mnemonic);
[[nodiscard]] bool is_jump_mnemonic(llvm::StringRef mnemonic);

}  // namespace cyclecast
