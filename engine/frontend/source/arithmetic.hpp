// The floating-point work in IR instructions.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/support/operations.hpp"

namespace llvm {
class Instruction;
class Loop;
class Value;
}  // namespace llvm

namespace cyclecast {

class Translator;

[[nodiscard]] Operations operations_of(const llvm::Instruction& instruction);

// Tells the arithmetic of one loop that must run on each iteration from what a compiler can hoist or share.
class Redundancy {
 public:
  Redundancy(Translator& translator, const llvm::Loop& loop) : translator_(translator), loop_(loop) {}

  // Call in the order of execution.
  [[nodiscard]] bool is_essential(llvm::Instruction& instruction);

 private:
  struct Number {
    int id = 0;  // Equal for equal values.
    bool changes = false;
  };
  Number number_of(llvm::Value* value);

  Translator& translator_;
  const llvm::Loop& loop_;
  std::map<const llvm::Value*, Number> numbers_;
  std::map<std::string, int> ids_;
  std::vector<int> seen_;
};

}  // namespace cyclecast
