#include "engine/frontend/source/flatten.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <algorithm>
#include <deque>

#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/openmp_calls.hpp"
#include "engine/frontend/source/pieces.hpp"
#include "engine/frontend/source/places.hpp"
#include "engine/frontend/source/readings.hpp"
#include "engine/frontend/source/variables.hpp"
#include "engine/program/threads.hpp"

namespace cyclecast {
namespace {

constexpr llvm::StringLiteral recursive_call = "cyclecast-recursive";

template <class Kind>
std::vector<Kind*> all_of_kind(llvm::Function& function) {
  std::vector<Kind*> found;
  for (auto& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

// Exceptions and failed checks would give every loop further exits. A function that never returns, such as a
// main that ends in exit(0), keeps its ends.
bool cut_error_paths(llvm::Function& function) {
  for (auto* invoke : all_of_kind<llvm::InvokeInst>(function)) llvm::changeToCall(invoke);
  llvm::removeUnreachableBlocks(function);
  if (all_of_kind<llvm::ReturnInst>(function).empty()) return false;
  bool changed = false;
  for (auto* end : all_of_kind<llvm::UnreachableInst>(function)) {
    llvm::Instruction* first = &*end->getParent()->getFirstNonPHIIt();
    if (first != end) changed = llvm::changeToUnreachable(first) > 0;
  }
  return changed;
}

// LLVM keeps weights right when it turns a branch round, so they carry its sense through the passes.
void mark_branch_sense(llvm::Function& function) {
  for (const auto& [branch, successor] : holding_successors(function)) {
    const bool first = successor == 0;
    branch->setMetadata(
        llvm::LLVMContext::MD_prof,
        llvm::MDBuilder(function.getContext()).createBranchWeights(first ? 3 : 2, first ? 2 : 3));
  }
}

// Whether the C++ library defines it, in a header whose name holds one of these words.
bool is_from_header(const llvm::Function& function, std::initializer_list<llvm::StringRef> words) {
  const auto path = function.getSubprogram() == nullptr ? "" : function.getSubprogram()->getFilename();
  return is_system_header(path) && path.contains("/c++/") &&
         llvm::any_of(words, [&](auto word) { return llvm::sys::path::filename(path).contains(word); });
}

// Such as size() or operator[]: it calls nothing but its like.
bool is_accessor(const llvm::Function& function, int depth = 0) {
  constexpr int deepest = 6;
  return !function.isDeclaration() && depth < deepest &&
         llvm::all_of(
             llvm::instructions(function),
             [&](const llvm::Instruction& instruction) {
               const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
               if (call == nullptr || call->doesNotReturn() || call->doesNotAccessMemory()) return true;
               return call->getCalledFunction() != nullptr &&
                      is_accessor(*call->getCalledFunction(), depth + 1);
             });
}

// The library's streams and strings hold no kernel, and would bring in much code. But a string that the
// function is given may be a kernel's array.
bool worth_inlining(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr || callee->isDeclaration() || callee->isVarArg()) return false;
  if (!is_from_header(*callee, {"basic_string"})) return !is_from_header(*callee, {"stream", "ios"});
  return call.arg_size() > 0 && !llvm::isa<llvm::AllocaInst>(call.getArgOperand(0)) && is_accessor(*callee);
}

bool inline_calls(llvm::Function& function, const llvm::Function& original) {
  constexpr std::size_t most_instructions = 300'000;  // Bounds the time.
  struct Pending {
    llvm::WeakTrackingVH call;
    std::vector<const llvm::Function*> callers;
  };
  std::deque<Pending> pending;
  for (auto* call : all_of_kind<llvm::CallBase>(function)) pending.push_back({call, {&original}});
  bool changed = false;
  for (std::size_t size = function.getInstructionCount(); !pending.empty(); pending.pop_front()) {
    auto* call = llvm::dyn_cast_or_null<llvm::CallBase>(pending.front().call);
    llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    auto callers = pending.front().callers;
    if (callee == nullptr || !worth_inlining(*call) || size > most_instructions ||
        call->getAttributes().hasFnAttr(recursive_call))
      continue;
    if (llvm::is_contained(callers, callee)) {
      call->addFnAttr(llvm::Attribute::get(function.getContext(), recursive_call));
      continue;
    }
    llvm::InlineFunctionInfo info;
    if (!llvm::InlineFunction(*call, info, false, nullptr, false).isSuccess()) continue;
    changed = true;
    size += callee->getInstructionCount();
    callers.push_back(callee);
    for (auto* inner : info.InlinedCallSites) pending.push_back({inner, callers});
  }
  return changed;
}

// The analysis sees the whole iteration space, as one thread would.
void settle_thread_queries(llvm::Function& function) {
  for (auto* call : all_of_kind<llvm::CallInst>(function)) {
    if (llvm::isa<llvm::AssumeInst>(call)) {  // What is left of a check, which one thread may fail.
      call->eraseFromParent();
      continue;
    }
    const auto name = call->getCalledOperand()->getName().rtrim('_');
    if (!call->getType()->isIntegerTy()) continue;
    if (name == "omp_get_max_threads" || name == "omp_get_num_procs") {
      replace_by_size(*call, team_size_name);
    } else if (name == "omp_get_num_threads" || name == "omp_get_thread_num") {
      call->replaceAllUsesWith(
          llvm::ConstantInt::get(call->getType(), name == "omp_get_num_threads" ? 1 : 0));
      call->eraseFromParent();
    }
  }
}

// std::min and std::max choose between addresses; the analysis needs a choice between values.
bool load_before_choosing(llvm::Function& function) {
  bool changed = false;
  const llvm::DominatorTree dominators(function);
  for (auto* load : all_of_kind<llvm::LoadInst>(function)) {
    auto* choice = llvm::dyn_cast<llvm::PHINode>(load->getPointerOperand());
    if (choice == nullptr || choice->getParent() != load->getParent()) continue;
    if (llvm::any_of(choice->blocks(),
                     [&](const auto* from) { return dominators.dominates(choice->getParent(), from); })) {
      continue;  // A pointer that a loop advances.
    }
    auto* value =
        llvm::PHINode::Create(load->getType(), choice->getNumIncomingValues(), "", choice->getIterator());
    for (auto* from : choice->blocks()) {
      if (const int seen = value->getBasicBlockIndex(from); seen >= 0) {
        value->addIncoming(value->getIncomingValue(seen), from);
        continue;
      }
      llvm::IRBuilder<> builder(from->getTerminator());
      builder.SetCurrentDebugLocation(load->getDebugLoc());
      value->addIncoming(builder.CreateLoad(load->getType(), choice->getIncomingValueForBlock(from)), from);
    }
    load->replaceAllUsesWith(value);
    llvm::RecursivelyDeleteTriviallyDeadInstructions(load);
    changed = true;
  }
  return changed;
}

llvm::Value* reloaded(const Place& place, llvm::Type* type, llvm::IRBuilder<>& builder) {
  llvm::Value* value = place.root;
  for (std::size_t i = 0; i < place.offsets.size(); ++i) {
    auto* address = builder.CreatePtrAdd(value, builder.getInt64(place.offsets[i]));
    value = builder.CreateLoad(i + 1 == place.offsets.size() ? type : builder.getPtrTy(), address);
  }
  return value;
}

// The values that are stored keep the place's name, as n in `n = atoi(text)` for a global n.
void name_shadow(llvm::AllocaInst& shadow, const Place& place) {
  llvm::DISubprogram* program = shadow.getFunction()->getSubprogram();
  if (program == nullptr || !shadow.getAllocatedType()->isIntegerTy()) return;
  constexpr unsigned after_all_lines = std::numeric_limits<int>::max();  // So a real variable's name wins.
  llvm::DIBuilder builder(*shadow.getModule());
  builder.insertDeclare(&shadow,
                        builder.createAutoVariable(program, meaning_of(place).name, program->getFile(),
                                                   after_all_lines, nullptr),
                        builder.createExpression(), llvm::DILocation::get(shadow.getContext(), 0, 0, program),
                        std::next(shadow.getIterator()));
}

// Gives a place a local variable, which SROA then turns into registers.
void shadow_place(llvm::Function& function, const Place& place, const std::vector<llvm::Instruction*>& uses,
                  const std::vector<llvm::CallInst*>& writers) {
  llvm::Type* type = llvm::getLoadStoreType(uses.front());
  llvm::IRBuilder<> builder(&*function.getEntryBlock().begin());
  auto* shadow = builder.CreateAlloca(type);
  name_shadow(*shadow, place);
  if (auto* made = llvm::dyn_cast<llvm::Instruction>(place.root)) builder.SetInsertPoint(made->getNextNode());
  builder.CreateStore(reloaded(place, type, builder), shadow);
  for (auto* call : writers) {
    builder.SetInsertPoint(call->getNextNode());
    builder.CreateStore(reloaded(place, type, builder), shadow);
  }
  note_changed_place(function, place);
  for (auto* use : uses) use->setOperand(llvm::isa<llvm::StoreInst>(use) ? 1 : 0, shadow);
}

// Integers and pointers that the function keeps in memory and changes: members, globals, Fortran arguments.
// The places nearest their roots go first, since the others are reached through them.
bool promote_stored_places(llvm::Function& function) {
  const Places places(function);
  std::map<Place, std::vector<llvm::Instruction*>> uses;
  std::vector<Place> stored;
  for (auto& instruction : llvm::instructions(function)) {
    llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr || !llvm::getLoadStoreType(&instruction)->isIntOrPtrTy()) continue;
    const auto place = places.at(address);
    if (!place) continue;
    uses[*place].push_back(&instruction);
    if (llvm::isa<llvm::StoreInst>(instruction) && !llvm::is_contained(stored, *place))
      stored.push_back(*place);
  }
  std::erase_if(stored, [&](const Place& place) {
    return !llvm::all_equal(
        llvm::map_range(uses[place], [](auto* use) { return llvm::getLoadStoreType(use); }));
  });
  if (stored.empty()) return false;
  const auto nearest =
      std::ranges::min(stored, {}, [](const Place& place) { return place.offsets.size(); }).offsets.size();
  std::erase_if(stored, [&](const Place& place) { return place.offsets.size() != nearest; });

  std::map<Place, std::vector<llvm::CallInst*>> writers;  // By the object that a call is given.
  for (auto* call : all_of_kind<llvm::CallInst>(function)) {
    if (call->onlyReadsMemory() || call->getCalledOperand()->getName().starts_with("_FortranAioOutput"))
      continue;
    for (llvm::Value* argument : call->args()) {
      if (!argument->getType()->isPointerTy()) continue;
      if (const auto place = places.at(argument)) writers[*place].push_back(call);
    }
  }
  for (const auto& place : stored) shadow_place(function, place, uses[place], writers[place]);
  return true;
}

void simplify(llvm::Function& function) {
  llvm::FunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::AssumptionAnalysis(); });
  analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  analyses.registerPass([] { return llvm::TargetIRAnalysis(); });
  analyses.registerPass([] { return llvm::TargetLibraryAnalysis(); });
  llvm::FunctionPassManager passes;
  passes.addPass(llvm::SROAPass(llvm::SROAOptions::PreserveCFG));
  passes.addPass(llvm::InstSimplifyPass());
  passes.addPass(llvm::SimplifyCFGPass(llvm::SimplifyCFGOptions().speculateBlocks(false)));
  passes.run(function, analyses);
}

}  // namespace

llvm::Function& flattened(llvm::Function& original) {
  constexpr int most_rounds = 12;
  llvm::ValueToValueMapTy mapping;
  llvm::Function& function = *llvm::CloneFunction(&original, mapping);
  function.setName(original.getName() + copy_suffix);
  inline_calls(function, original);
  cut_error_paths(function);
  mark_branch_sense(function);
  simplify(function);
  settle_thread_queries(function);
  simplify(function);
  for (int round = 0; round < most_rounds; ++round) {
    const bool inlined = inline_calls(function, original);  // Calls through pointers that are now known.
    const bool cut = cut_error_paths(function);
    if (!inlined && !cut && !short_cut_packing(function) && !load_before_choosing(function) &&
        !promote_stored_places(function))
      break;
    simplify(function);
  }
  isolate_pieces(function);
  isolate_scaled_readings(function);
  return function;
}

// The block for a true condition comes first, even where the branch tests the opposite. Only the next part of
// a condition with || comes before it.
std::vector<std::pair<llvm::BranchInst*, unsigned>> holding_successors(llvm::Function& unoptimised) {
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> rank;
  for (const auto& block : unoptimised) rank.try_emplace(&block, rank.size());
  const auto line_of = [](const llvm::Instruction* test) {
    return test->getDebugLoc() ? test->getDebugLoc().getLine() : 0;
  };
  // By a test's block: where control goes if the whole condition holds.
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::BasicBlock*> arm_after;
  std::vector<std::pair<llvm::BranchInst*, unsigned>> found;
  const auto branches = all_of_kind<llvm::BranchInst>(unoptimised);
  for (auto* branch : llvm::reverse(branches)) {
    if (!branch->isConditional()) continue;
    const unsigned first = rank[branch->getSuccessor(0)] < rank[branch->getSuccessor(1)] ? 0 : 1;
    const llvm::BasicBlock* next = branch->getSuccessor(first);
    const bool goes_on = arm_after.contains(next) && line_of(next->getTerminator()) == line_of(branch);
    const llvm::BasicBlock* arm = goes_on ? arm_after.lookup(next) : next;
    arm_after[branch->getParent()] = arm;
    found.emplace_back(branch, arm == branch->getSuccessor(1 - first) ? 1 - first : first);
  }
  std::ranges::reverse(found);
  return found;
}

unsigned holding_successor(const llvm::Instruction& branch) {
  llvm::SmallVector<std::uint32_t> weights;
  return llvm::extractBranchWeights(branch, weights) && weights.size() == 2 && weights[1] > weights[0] ? 1
                                                                                                       : 0;
}

}  // namespace cyclecast
