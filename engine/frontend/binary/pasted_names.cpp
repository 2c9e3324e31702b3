#include "engine/frontend/binary/pasted_names.hpp"

#include <llvm/ADT/StringExtras.h>

#include "engine/frontend/binary/decoder.hpp"

namespace cyclecast {

std::string label_for(llvm::StringRef shown) {
  shown = shown.trim(" \t\"");
  shown.consume_front("?");
  shown.consume_front("(anonymous namespace)::");
  std::string label;
  int depth = 0;
  for (const char each : shown.take_until([](char c) { return c == '(' || c == '@'; }).rtrim()) {
    depth += each == '<' ? 1 : 0;
    if (depth == 0 && (each == ' ' || each == ':')) {
      label.clear();
    } else if (depth == 0) {
      label += llvm::isAlnum(each) || each == '.' ? each : '_';
    }
    depth -= each == '>' && depth > 0 ? 1 : 0;
  }
  return label.empty() || llvm::isDigit(label.front()) || label.front() == '.' ? "_" + label : label;
}

bool is_call_mnemonic(llvm::StringRef mnemonic) { return is_any(mnemonic, {"call", "callq", "bl"}); }

bool is_jump_mnemonic(llvm::StringRef mnemonic) {
  return mnemonic.starts_with("j") || mnemonic.starts_with("loop") || mnemonic.starts_with("b.") ||
         is_any(mnemonic, {"b", "cbz", "cbnz", "tbz", "tbnz"});
}

}  // namespace cyclecast
