// A unit's numbered sites, and the calls to the library in validation/probes that report on them.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/JSON.h>

#include <string>

#include "engine/support/position.hpp"

namespace cyclecast::wrapping {

using Builder = llvm::IRBuilder<>;

class Sites {
 public:
  explicit Sites(llvm::Module& module);

  [[nodiscard]] int add(llvm::json::Object description);
  // Calls cyclecast_NAME with the unit, the site and these.
  llvm::CallInst* report(Builder& builder, llvm::StringRef name, int site,
                         std::vector<llvm::Value*> arguments, llvm::Type* result = nullptr);
  // Stores the note, with the sites, in the module, and has it handed over when the program starts.
  void finish(llvm::json::Object note);

 private:
  llvm::Module& module_;
  llvm::GlobalVariable* unit_;
  llvm::json::Array descriptions_;
};

// Calls cyclecast_NAME. A null result is void.
llvm::CallInst* call_probe(Builder& builder, llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments,
                           llvm::Type* result = nullptr);
[[nodiscard]] bool is_probe(const llvm::Function& function);

// After a function's variables have their storage.
[[nodiscard]] Builder at_start(llvm::Function& function);
// An integer variable of ours that starts at 0.
[[nodiscard]] llvm::AllocaInst* add_counter(llvm::Function& function);
void increase(Builder& builder, llvm::AllocaInst* counter, std::int64_t amount);

[[nodiscard]] std::string line_of(const Position& position);    // "FILE:LINE"
[[nodiscard]] std::string column_of(const Position& position);  // "FILE:LINE:COLUMN"

}  // namespace cyclecast::wrapping
