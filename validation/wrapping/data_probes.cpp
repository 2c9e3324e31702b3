#include "validation/wrapping/data_probes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "engine/frontend/source/flatten.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/loop_extent.hpp"
#include "validation/probes/interface.hpp"

namespace cyclecast::wrapping {
namespace {

Position place_of(const llvm::Instruction& instruction) {
  return user_position(instruction.getDebugLoc().get());
}

bool has_line(const std::set<Position>& positions, const Position& position) {
  const auto next = positions.lower_bound({position.file, position.line, 0});
  return next != positions.end() && next->file == position.file && next->line == position.line;
}

void report_outcome(Builder& builder, const Position& position, llvm::Value* outcome, Sites& sites) {
  sites.report(builder, "branch", sites.add(llvm::json::Object{{"branch", line_of(position)}}), {outcome});
}

// The front end reads a switch as a chain of tests, each placed at the first statement of its case.
void probe_switch(llvm::SwitchInst& choice, const Survey& survey, Sites& sites) {
  Builder builder(&choice);
  llvm::Value* settled = builder.getFalse();
  for (const auto& option : choice.cases()) {
    llvm::Value* matches = builder.CreateICmpEQ(choice.getCondition(), option.getCaseValue());
    const Position position = place_of(*option.getCaseSuccessor()->getFirstNonPHIIt());
    if (has_line(survey.branches, position)) {
      llvm::Value* outcome = builder.CreateZExt(matches, builder.getInt32Ty());
      report_outcome(builder, position,
                     builder.CreateSelect(settled, builder.getInt32(probes::undecided), outcome), sites);
    }
    settled = builder.CreateOr(settled, matches);
  }
}

bool has_changing_index(const llvm::Instruction* access) {
  const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(llvm::getLoadStorePointerOperand(access));
  return element != nullptr && !element->hasAllConstantIndices();
}

// Whether leaving here means that the body did not begin again.
bool is_test_before_body(const llvm::Loop& loop, const llvm::BasicBlock& block) {
  // Locations that are alike may be different nodes, as clang numbers each statement's key instructions.
  const bool is_own_test =
      block.getTerminator()->getDebugLoc().isSameSourceLocation(llvm::DebugLoc(loop_location(loop)));
  return !loop.isLoopLatch(&block) && (&block == loop.getHeader() || is_own_test);
}

}  // namespace

void inline_library_code(llvm::Function& function, const Survey& survey) {
  constexpr int deepest = 8;  // Also ends recursion.
  for (int depth = 0; depth < deepest; ++depth) {
    std::vector<llvm::CallBase*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
      if (callee == nullptr || callee->isDeclaration() || callee->getSubprogram() == nullptr) continue;
      const Position position = place_of(*call);
      if (is_system_header(callee->getSubprogram()->getFilename()) &&
          (survey.branches.contains(position) || survey.loops.contains(position)))
        calls.push_back(call);
    }
    if (calls.empty()) return;
    for (llvm::CallBase* call : calls) {
      llvm::InlineFunctionInfo info;
      (void)llvm::InlineFunction(*call, info, false, nullptr, false);
    }
  }
}

void probe_branches(llvm::Function& function, const llvm::LoopInfo& loops, const Survey& survey,
                    Sites& sites) {
  for (llvm::BasicBlock& block : function) {
    if (auto* choice = llvm::dyn_cast<llvm::SwitchInst>(block.getTerminator()))
      probe_switch(*choice, survey, sites);
  }
  for (auto [branch, holding] : holding_successors(function)) {
    const Position place = place_of(*branch);
    const llvm::BasicBlock& block = *branch->getParent();
    const llvm::Loop* loop = loops.getLoopFor(&block);
    if (!survey.branches.contains(place) ||
        (loop != nullptr && is_test_before_body(*loop, block) && loop->isLoopExiting(&block)))
      continue;
    if (const auto serial = survey.holding.find(place);
        serial != survey.holding.end() && serial->second.size() == 1)
      holding = *serial->second.begin();
    Builder builder(branch);
    llvm::Value* holds = holding == 0 ? branch->getCondition() : builder.CreateNot(branch->getCondition());
    report_outcome(builder, place, builder.CreateZExt(holds, builder.getInt32Ty()), sites);
  }
}

// A macro, or a statement in Fortran, has many accesses in one place. All get a probe, and their addresses
// later tell which array each one serves.
void probe_indices(llvm::Function& function, const Survey& survey, Sites& sites) {
  std::map<Position, std::vector<llvm::Instruction*>> by_place;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr || !survey.indices.contains(place_of(instruction))) continue;
    if (!llvm::isa<llvm::AllocaInst, llvm::GlobalVariable>(address->stripInBoundsConstantOffsets()))
      by_place[place_of(instruction)].push_back(&instruction);
  }
  for (auto& [position, accesses] : by_place) {
    if (llvm::any_of(accesses, has_changing_index)) std::erase_if(accesses, std::not_fn(has_changing_index));
    for (llvm::Instruction* access : accesses) {
      Builder builder(access);
      const int site =
          sites.add(llvm::json::Object{{"access", column_of(position)}, {"alone", accesses.size() == 1}});
      sites.report(builder, "index", site, {llvm::getLoadStorePointerOperand(access)});
    }
  }
}

int CountedLoops::site_of(const llvm::Loop& loop) {
  for (const auto& [known, site] : loops_) {
    if (known == &loop) return site;
  }
  const Position position = user_position(loop_location(loop));
  return loops_
      .emplace_back(
          &loop, sites_.add(llvm::json::Object{{"loop", line_of(position)}, {"place", column_of(position)}}))
      .second;
}

void CountedLoops::add_shared(const llvm::Loop& loop, const Position& position) {
  loops_.emplace_back(&loop,
                      sites_.add(llvm::json::Object{
                          {"loop", line_of(position)}, {"place", column_of(position)}, {"shared", true}}));
}

void CountedLoops::add_probes() {
  struct Exit {
    llvm::Loop::Edge edge;
    int site;
    llvm::AllocaInst* counter;
    bool before_body;
  };
  std::vector<Exit> exits;
  for (const auto& [loop, site] : loops_) {
    llvm::AllocaInst* counter = add_counter(*loop->getHeader()->getParent());
    Builder builder(&*loop->getHeader()->getFirstInsertionPt());
    increase(builder, counter, 1);
    llvm::SmallVector<llvm::Loop::Edge> edges;
    loop->getExitEdges(edges);
    for (const auto& edge : edges) {
      if (!edge.second->isEHPad() && !llvm::isa<llvm::IndirectBrInst>(edge.first->getTerminator()))
        exits.push_back({edge, site, counter, is_test_before_body(*loop, *edge.first)});
    }
  }
  std::map<llvm::Loop::Edge, llvm::BasicBlock*> blocks;
  std::set<std::pair<llvm::Loop::Edge, int>> done;  // The cases of a switch may share an edge.
  for (const auto& [edge, site, counter, before_body] : exits) {
    if (!done.emplace(edge, site).second) continue;
    llvm::BasicBlock*& block = blocks[edge];
    if (block == nullptr) block = llvm::SplitBlockPredecessors(edge.second, {edge.first}, "");
    Builder builder(block->getTerminator());
    if (before_body) increase(builder, counter, -1);
    sites_.report(builder, "trips", site, {builder.CreateLoad(builder.getInt64Ty(), counter)});
    builder.CreateStore(builder.getInt64(0), counter);
  }
}

}  // namespace cyclecast::wrapping
