// The calls of LLVM's OpenMP library, to which clang and flang turn directives.
#pragma once

#include <optional>

#include "engine/program/schedule.hpp"

namespace llvm {
class CallBase;
class Module;
class StringRef;
class Value;
}  // namespace llvm

namespace cyclecast {

enum class OpenMpCall {
  other,
  sets_threads,  // For the next region.
  opens_region,  // Its argument is the `if` clause, unless ...
  skips_region,  // ... this call stands where that clause fails.
  closes_region,
  shares_loop,
  barrier,
  reduction,
  goes_alone,  // `single`, `master` or `masked`
  rejoins,
  takes_turn  // `critical`, `ordered` or a lock
};

[[nodiscard]] OpenMpCall openmp_role_of(const llvm::CallBase& call);

struct StatedSchedule {
  std::optional<TeamSchedule> kind;  // Empty for `runtime` and `auto`.
  llvm::Value* chunk = nullptr;
};
// Of a call that shares a loop.
[[nodiscard]] StatedSchedule schedule_of(const llvm::CallBase& call);

constexpr const char* members_name = "~members";  // The size that stands for omp_get_num_threads().

// Makes the analysis see the call's result as the size of this name.
void replace_by_size(llvm::CallBase& call, llvm::StringRef name);

// Rewrites the module as the team's first thread runs it: each region becomes a plain call, on line 0,
// between two calls that open and close it.
void follow_first_thread(llvm::Module& module);

}  // namespace cyclecast
