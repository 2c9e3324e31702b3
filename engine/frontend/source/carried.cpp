#include "engine/frontend/source/carried.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include <llvm/IR/Dominators.h>
#include <map>
#include <set>

#include "engine/program/polynomial.hpp"

namespace cyclecast {
namespace {

// What an instruction does to a running value.
enum class Update { passes_on, sum, product, extreme, bit_and, bit_or, bit_xor, other };
using RunningValues = llvm::SetVector<const llvm::Value*>;

Update update_by_call(const llvm::CallInst& call, unsigned operand) {
  // Empty assembly only hides a value from the optimiser.
  if (const auto* text = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand()))
    return text->getAsmString().empty() ? Update::passes_on : Update::other;
  llvm::StringRef name = call.getCalledOperand()->getName();
  if (name.starts_with("llvm.fmuladd") || name.starts_with("llvm.fma."))
    return operand == 2 ? Update::sum : Update::other;
  const bool is_standard =
      name.consume_front("llvm.") || name.starts_with("fmax") || name.starts_with("fmin");
  return is_standard && (name.contains("max") || name.contains("min")) ? Update::extreme : Update::other;
}

Update update_by(const llvm::Use& use) {
  using Op = llvm::Instruction;
  const auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
  const unsigned operand = use.getOperandNo();
  switch (user.getOpcode()) {
    case Op::Add:
    case Op::FAdd:
      return Update::sum;
    case Op::Sub:
    case Op::FSub:
      return operand == 0 ? Update::sum : Update::other;
    case Op::Mul:
    case Op::FMul:
      return Update::product;
    case Op::And:
      return Update::bit_and;
    case Op::Or:
      return Update::bit_or;
    case Op::Xor:
      return Update::bit_xor;
    case Op::ICmp:
    case Op::FCmp:
      return Update::extreme;
    case Op::Call:
      return update_by_call(llvm::cast<llvm::CallInst>(user), operand);
    default:  // A complex number is taken apart and put together.
      return llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::CastInst, llvm::ExtractValueInst,
                       llvm::InsertValueInst>(user)
                 ? Update::passes_on
                 : Update::other;
  }
}

// Whether all that the loop does with the value, until it reaches `end`, is one kind of update.
bool is_only_updated(const llvm::Instruction& start, const llvm::Instruction& end, const llvm::Loop& loop) {
  RunningValues running;
  running.insert(&start);
  std::set<Update> updates;
  for (std::size_t next = 0; next < running.size(); ++next) {
    for (const llvm::Use& use : running[next]->uses()) {
      const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (user == &end || !loop.contains(user)) continue;
      const bool enters_other_variable =
          llvm::isa<llvm::PHINode>(user) && user->getParent() == loop.getHeader();
      const Update update = update_by(use);
      if (enters_other_variable || update == Update::other) return false;
      if (update != Update::passes_on) updates.insert(update);
      if (llvm::isa<llvm::CmpInst>(user)) continue;
      const bool met_before = !running.insert(user);
      if (met_before && llvm::isa<llvm::BinaryOperator>(user)) return false;  // As in s * s.
    }
  }
  // A variable that is compared and then overwritten whatever the outcome is no extreme.
  const auto is_result = [&](const llvm::Value* value) { return running.contains(value); };
  const bool is_chosen = llvm::isa<llvm::StoreInst>(end) && updates.contains(Update::extreme) &&
                         end.getParent() != start.getParent();
  return updates.empty() ||
         (updates.size() == 1 && (is_chosen || llvm::any_of(end.operand_values(), is_result)));
}

bool advances_evenly(llvm::PHINode& variable, const llvm::Loop& loop, Translator& translator,
                     llvm::ScalarEvolution& evolution) {
  if (!variable.getType()->isIntOrPtrTy()) return false;
  if (llvm::isa<llvm::SCEVAddRecExpr>(evolution.getSCEV(&variable))) return true;
  return !any_leaf(translator.value(&variable, &loop), [&](const Expression& part) {
    const auto number = leaf_number(part, Leaf::datum);
    return number && loop.contains(translator.datum(*number).changes_in);
  });
}

}  // namespace

void find_carried_variables(const llvm::Loop& loop, Translator& translator, llvm::ScalarEvolution& evolution,
                            SourceLoop& result) {
  for (llvm::PHINode& variable : loop.getHeader()->phis()) {
    if (advances_evenly(variable, loop, translator, evolution)) continue;
    if (is_only_updated(variable, variable, loop)) {
      result.reduces |= llvm::any_of(variable.users(), [&](const llvm::User* user) {
        return loop.contains(llvm::cast<llvm::Instruction>(user));
      });
      continue;
    }
    const std::string name = variable_name(&variable);
    result.carried_variable = name.empty() ? "a variable" : name;
    return;
  }
}

void find_carried_places(const llvm::Loop& loop, const Places& places, const llvm::DominatorTree& dominators,
                         SourceLoop& result) {
  std::map<Place, std::vector<const llvm::Instruction*>> stores;
  std::vector<llvm::LoadInst*> loads;
  for (auto* block : loop.blocks()) {
    for (auto& instruction : *block) {
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) loads.push_back(load);
      auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      if (const auto place = store == nullptr ? std::nullopt : places.at(store->getPointerOperand()))
        stores[*place].push_back(store);
    }
  }
  if (stores.empty()) return;
  for (llvm::LoadInst* load : loads) {
    const auto place = places.holding(load);
    if (!place || !stores.contains(*place)) continue;
    const auto comes_first = [&](const llvm::Instruction* store) {
      return dominators.dominates(store, load);
    };
    const auto updates_it = [&](const llvm::Instruction* store) {
      return is_only_updated(*load, *store, loop);
    };
    const auto is_update = [&](const llvm::Instruction* store) {
      return is_accumulating_store(*store, &loop);
    };
    const auto& own = stores[*place];
    if (llvm::any_of(own, updates_it) && llvm::all_of(own, is_update)) {
      result.reduces = true;
    } else if (llvm::none_of(own, comes_first)) {
      result.carried_variable = meaning_of(*place).name;
    }
  }
}

bool is_accumulating_store(const llvm::Instruction& instruction, const llvm::Loop* loop) {
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  if (store == nullptr || loop == nullptr) return false;
  const llvm::Value* address = store->getPointerOperand();
  // Unoptimised code may compute one address twice.
  const auto loads_it = [&](const llvm::LoadInst& load) {
    const auto *from = llvm::dyn_cast<llvm::Instruction>(load.getPointerOperand()),
               *to = llvm::dyn_cast<llvm::Instruction>(address);
    return load.getPointerOperand() == address ||
           (from != nullptr && to != nullptr && from->isIdenticalTo(to));
  };
  const llvm::BasicBlock *own = store->getParent(), *test = own->getSinglePredecessor();
  for (const llvm::BasicBlock* block : {own, test}) {
    if (block == nullptr) continue;
    for (const llvm::Instruction& earlier : *block) {
      const auto* load = llvm::dyn_cast<llvm::LoadInst>(&earlier);
      if (load != nullptr && loads_it(*load)) return is_only_updated(*load, *store, *loop);
    }
  }
  return false;
}

}  // namespace cyclecast
