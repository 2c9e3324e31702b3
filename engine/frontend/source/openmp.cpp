#include "engine/frontend/source/openmp.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <map>

#include "engine/frontend/source/ir.hpp"

namespace cyclecast {
namespace {

// Compilers move a parallel region into a function of its own.
int region_line_of(const llvm::Function& function) {
  if (!function.getName().contains(".omp_")) return 0;
  int first = 0;
  for (const auto& instruction : llvm::instructions(function)) {
    const int line = position_of(instruction.getDebugLoc().get()).line;
    const bool declares = llvm::isa<llvm::AllocaInst, llvm::LoadInst, llvm::StoreInst>(instruction);
    if (line > 0 && !declares && (first == 0 || line < first)) first = line;
  }
  return first;
}

void add_directives(const llvm::Function& function, std::vector<Worksharing>& directives) {
  const std::size_t before = directives.size();
  for (const auto* block : llvm::ReversePostOrderTraversal<const llvm::Function*>(&function)) {
    for (const auto& instruction : *block) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr) continue;
      const auto name = call->getCalledOperand()->getName();
      if (name.starts_with("__kmpc_for_static_init") || name.starts_with("__kmpc_dispatch_init")) {
        directives.push_back({position_of(call->getDebugLoc().get()), region_line_of(function)});
      } else if (name == "__kmpc_barrier" && directives.size() > before) {
        directives.back().barrier = true;
      }
    }
  }
}

// Whether this loop's counter moves an address in the loop numbered `within`, or in one inside that.
bool moves_addresses(const Kernel& kernel, const SourceLoop& loop, const SourceLoop& within) {
  return std::ranges::any_of(
             within.accesses,
             [&](const auto& access) { return (access.address.counters() >> loop.depth & 1U) != 0; }) ||
         std::ranges::any_of(within.inner_loops,
                             [&](int inner) { return moves_addresses(kernel, loop, kernel.loops[inner]); });
}

void assume_parallel(Kernel& kernel, int index) {
  SourceLoop& loop = kernel.loops[index];
  loop.parallel = loop.inner_loops.empty() || moves_addresses(kernel, loop, loop);
  if (loop.parallel) return;
  for (const int inner : loop.inner_loops) assume_parallel(kernel, inner);
}

// Continuation lines and comments may stand between a directive and its loop, but no other loop.
bool applies_to(const Worksharing& directive, const SourceLoop& loop, const Kernel& kernel) {
  constexpr int most_lines_between = 40;
  const int line = directive.position.line;
  if (directive.position.file != loop.first.file || line > loop.first.line) return false;
  if (line < loop.function_line || loop.first.line - line > most_lines_between) return false;
  return std::ranges::none_of(kernel.loops, [&](const SourceLoop& other) {
    return other.context == loop.context && other.first.file == loop.first.file && other.first.line >= line &&
           other.order < loop.order;
  });
}

}  // namespace

std::vector<Worksharing> read_worksharing(const std::filesystem::path& openmp_ir) {
  llvm::LLVMContext context;
  const auto module = read_module(openmp_ir, context);
  std::vector<Worksharing> directives;
  for (const auto& function : *module) {
    if (!function.isDeclaration()) add_directives(function, directives);
  }
  return directives;
}

void mark_parallel_loops(Kernel& kernel, const std::vector<Worksharing>& directives) {
  kernel.has_directives = !directives.empty();
  std::map<std::pair<InlineChain, int>, int> regions;
  for (int index = 0; index < std::ssize(kernel.loops); ++index) {
    SourceLoop& loop = kernel.loops[index];
    if (directives.empty() && loop.parent < 0) assume_parallel(kernel, index);
    const auto directive = std::ranges::find_if(
        directives, [&](const auto& candidate) { return applies_to(candidate, loop, kernel); });
    if (directive == directives.end()) continue;
    loop.parallel = true;
    loop.barrier = directive->barrier;
    if (directive->region_line == 0) continue;
    loop.region = regions.try_emplace({loop.context, directive->region_line}, regions.size()).first->second;
    for (int outer = loop.parent; outer >= 0; outer = kernel.loops[outer].parent) {
      const SourceLoop& around = kernel.loops[outer];
      if (around.context != loop.context || around.first.line < directive->region_line) ++loop.region_depth;
    }
  }
}

}  // namespace cyclecast
