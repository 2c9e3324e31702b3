#include "validation/wrapping/survey.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

#include <llvm/IR/Instructions.h>
#include "engine/frontend/source/flatten.hpp"
#include "engine/frontend/source/fortran.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/own_code.hpp"

namespace cyclecast::wrapping {
namespace {

void add_places(const Kernel& kernel, Survey& survey) {
  for (const DataBranch& branch : kernel.branches) survey.branches.insert(branch.position);
  for (const SourceLoop& loop : kernel.loops) {
    survey.all_loops.insert(loop.position);
    if (data_ends(loop)) survey.loops.insert(loop.position);
    for (const SourceAccess& access : loop.accesses) {
      if (access.index) survey.indices.insert(access.position);
    }
  }
}

}  // namespace

Survey survey_of(const std::filesystem::path& serial_ir) {
  llvm::LLVMContext context;
  const auto module = read_module(serial_ir, context);
  Survey survey;
  for (llvm::Function& function : *module) {
    for (const auto& [branch, successor] : holding_successors(function))
      survey.holding[user_position(branch->getDebugLoc().get())].insert(successor);
  }
  const FortranReader fortran(*module, nullptr);
  OwnCode own(*module);
  std::vector<llvm::Function*> entries;
  for (llvm::Function& function : *module) {
    const bool called_from_outside = !function.isDiscardableIfUnused() || function.hasAddressTaken();
    if (is_users_function(function) && (own.stands_apart(function) || called_from_outside))
      entries.push_back(&function);
  }
  for (llvm::Function* function : entries) {
    Entry entry{function->getSubprogram()->getName().split('<').first.str(), own.stands_apart(*function)};
    if (own.may_have_loops(*function)) entry.kernel = own.kernel_of(*function);
    add_places(entry.kernel, survey);
    survey.entries.emplace(function->getName(), std::move(entry));
  }
  return survey;
}

}  // namespace cyclecast::wrapping
