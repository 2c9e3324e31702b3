// The line between a function's own code and its callees, as a recording and its prediction both draw it.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/program/kernel.hpp"

namespace llvm {
class DILocation;
class DISubprogram;
class Function;
class Module;
}  // namespace llvm

namespace cyclecast {

struct GfortranFacts;

// A function stands apart, as a call of its own, if it is recursive or has loops. Three kinds are part of
// their callers instead: lambdas and code from system headers; those whose loops are short and of fixed
// length; and those that work on one row or step of a caller's loop.
class OwnCode {
 public:
  explicit OwnCode(llvm::Module& serial_ir);

  [[nodiscard]] bool stands_apart(const llvm::Function& function) const;
  // Whether code at this place of a flattened function came from a callee that stands apart.
  [[nodiscard]] bool listed_elsewhere(const llvm::DILocation* location) const;
  // Its own loops, or those of callees that are part of it. If false, its kernel has none.
  [[nodiscard]] bool may_have_loops(const llvm::Function& function) const;
  [[nodiscard]] const Kernel& kernel_of(llvm::Function& function);

 private:
  void classify(llvm::Function& function, bool recursive);

  std::set<const llvm::DISubprogram*> apart_;
  std::set<const llvm::Function*> looping_;
  std::map<const llvm::Function*, Kernel> kernels_;
};

// Written by the user, and with a meaning away from its caller.
[[nodiscard]] bool is_users_function(const llvm::Function& function);

// The own code of the functions with these symbols, in their order. Throws InputError if one is missing.
[[nodiscard]] std::vector<Kernel> own_kernels(const std::filesystem::path& serial_ir,
                                              const std::vector<std::string>& symbols,
                                              const GfortranFacts* gfortran,
                                              const std::vector<OffloadDirective>& offloads);

// Tells a recording whether a source has changed.
[[nodiscard]] std::string source_hash(std::string_view text);

}  // namespace cyclecast
