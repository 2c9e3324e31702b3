#include "engine/frontend/source/translator.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <bit>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/source/flatten.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/readings.hpp"
#include "engine/program/polynomial.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

using ExpressionKind = Expression::Kind;

Expression remainder_of(const Expression& a, const Expression& b) { return a - a / b * b; }

Expression ordered(llvm::CmpInst::Predicate predicate, const Expression& a, const Expression& b) {
  using Compare = llvm::CmpInst;
  switch (predicate) {
    case Compare::ICMP_EQ:
    case Compare::FCMP_OEQ:
    case Compare::FCMP_UEQ:
      return is_equal(a, b);
    case Compare::ICMP_NE:
    case Compare::FCMP_ONE:
    case Compare::FCMP_UNE:
      return is_equal(is_equal(a, b), 0);
    case Compare::ICMP_SLT:
    case Compare::ICMP_ULT:
    case Compare::FCMP_OLT:
    case Compare::FCMP_ULT:
      return is_less(a, b);
    case Compare::ICMP_SLE:
    case Compare::ICMP_ULE:
    case Compare::FCMP_OLE:
    case Compare::FCMP_ULE:
      return is_less(a, b + 1);
    default:
      return ordered(Compare::getSwappedPredicate(predicate), b, a);
  }
}

// argc, and the characters of argv: they only lead to the sizes, which the user gives by name.
bool is_of_command_line(const llvm::Value* value) {
  if (!value->getType()->isIntegerTy()) return false;
  while (const auto* load = llvm::dyn_cast<llvm::LoadInst>(value))
    value = load->getPointerOperand()->stripInBoundsConstantOffsets();
  const auto* argument = llvm::dyn_cast<llvm::Argument>(value);
  return argument != nullptr && original_of(*argument->getParent()).getName() == "main";
}

// Keeps tree walks short where hashes and random number generators make trees explode.
bool exceeds(const Expression& expression, int& nodes_left) {
  if (--nodes_left < 0) return true;
  return std::ranges::any_of(expression.operands(),
                             [&](const auto& operand) { return exceeds(operand, nodes_left); });
}

}  // namespace

Expression with_data_choices(const Expression& expression, bool first) {
  const auto parts = expression.operands();
  if (parts.empty()) return expression;
  if (expression.kind() == ExpressionKind::select && depends_on_data(parts[0])) {
    return with_data_choices(parts[first ? 1 : 2], first);
  }
  // A comparison used as a number, as in i + (x > 0).
  const bool compares =
      expression.kind() == ExpressionKind::less || expression.kind() == ExpressionKind::equal;
  if (compares && depends_on_data(expression)) return first ? 1 : 0;
  std::vector<Expression> chosen;
  for (const auto& part : parts) chosen.push_back(with_data_choices(part, first));
  return Expression::make(expression.kind(), std::move(chosen));
}

Translator::Translator(llvm::LoopInfo& loops, llvm::DominatorTree& dominators,
                       llvm::ScalarEvolution& evolution, const Places& places, Symbols& symbols)
    : loops_(loops),
      dominators_(dominators),
      evolution_(evolution),
      places_(places),
      symbols_(symbols),
      numbered_(loops.getLoopsInPreorder()) {}

Expression Translator::counter(const llvm::Loop* loop) const {
  return leaf(Leaf::counter, static_cast<int>(llvm::find(numbered_, loop) - numbered_.begin()));
}

const llvm::Loop* Translator::changes_in(const Expression& expression, const llvm::Loop* scope) const {
  const auto changes_with = [&](const Expression& part) -> const llvm::Loop* {
    if (const auto number = leaf_number(part, Leaf::counter)) return numbered_[*number];
    if (const auto number = leaf_number(part, Leaf::datum)) return data_[*number].changes_in;
    if (const auto number = leaf_number(part, Leaf::branch))
      return loops_.getLoopFor(branches_[*number]->getParent());
    return leaf_number(part, Leaf::previous) ? scope : nullptr;
  };
  while (scope != nullptr &&
         !any_leaf(expression, [&](const auto& part) { return scope->contains(changes_with(part)); })) {
    scope = scope->getParentLoop();
  }
  return scope;
}

Expression Translator::value(llvm::Value* value, const llvm::Loop* scope) {
  return seen_from(defined(value), scope);
}

Expression Translator::seen_from(const Expression& expression, const llvm::Loop* scope) {
  return expression.replaced([&](const Expression& part) -> std::optional<Expression> {
    if (const auto datum = leaf_number(part, Leaf::datum)) return settled_option(data_[*datum], scope);
    const auto number = leaf_number(part, Leaf::counter);
    if (!number || numbered_[*number]->contains(scope)) return std::nullopt;
    const llvm::Loop* finished = numbered_[*number];
    const LoopCount ended = count(finished);
    if (ended.back_edges && !ended.exits_early) return seen_from(*ended.back_edges, scope);
    return unknown(finished->getHeader(), {finished->getParentLoop()});
  });
}

// After the loop that reads it, an option is a size.
std::optional<Expression> Translator::settled_option(const Datum& datum, const llvm::Loop* scope) {
  if (datum.option == nullptr || datum.changes_in->getOutermostLoop()->contains(scope)) return std::nullopt;
  const std::string name = variable_name(datum.option);
  return name.empty() ? std::nullopt : std::optional(symbols_.size_of({datum.option, name}));
}

Expression Translator::defined(llvm::Value* value) {
  if (const auto known = memory_.values.find(value); known != memory_.values.end()) return known->second;
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  const llvm::Loop* loop = instruction == nullptr ? nullptr : loops_.getLoopFor(instruction->getParent());
  constexpr int most_nodes = 2000;  // Shared parts could make an expression grow exponentially.
  const bool evolves = value->getType()->isIntOrPtrTy() && !value->getType()->isIntegerTy(1);
  Expression result;
  try {
    result = seen_from(evolves ? evolved(evolution_.getSCEV(value)) : computed(value), loop);
    if (int nodes_left = most_nodes; exceeds(result, nodes_left)) result = unknown(value);
  } catch (const InputError&) {  // Constants that overflow.
    result = unknown(value);
  }
  return remembered(value, result);
}

Expression Translator::remembered(llvm::Value* value, Expression result) {
  // What the function reads or computes before its loops can only be given by name.
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  const bool is_number = value->getType()->isIntegerTy() && !value->getType()->isIntegerTy(1);
  if (instruction != nullptr && loops_.getLoopFor(instruction->getParent()) == nullptr && is_number &&
      depends_on_data(result) && !is_a_status(value, loops_)) {
    const auto datum = leaf_number(result, Leaf::datum);
    const auto address = datum ? data_[*datum].loaded_from : std::nullopt;
    if (const auto name = variable_name(value); !name.empty()) {
      symbols_.derive(name, result);
      result = symbols_.size_of({value, name, address ? split_address(*address) : std::nullopt});
    }
  }
  return memory_.values[value] = result;
}

Expression Translator::evolved(const llvm::SCEV* evolution) {
  const auto folded = [&](ExpressionKind kind) {
    Expression result = evolved(evolution->operands().front());
    for (const auto* operand : evolution->operands().drop_front())
      result = Expression::make(kind, {result, evolved(operand)});
    return result;
  };
  if (const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(evolution)) {
    return constant->getAPInt().sextOrTrunc(64).getSExtValue();
  }
  if (const auto* opaque = llvm::dyn_cast<llvm::SCEVUnknown>(evolution)) {
    llvm::Value* value = opaque->getValue();
    if (const auto known = memory_.values.find(value); known != memory_.values.end()) return known->second;
    return remembered(value, computed(value));
  }
  if (const auto* cast = llvm::dyn_cast<llvm::SCEVCastExpr>(evolution)) {
    // A mask such as i & 7 arrives as a widened three-bit number.
    constexpr unsigned widest_mask = 27;  // A judgement: a wider one is taken for an int that never wraps.
    const auto bits = evolution_.getTypeSizeInBits(cast->getOperand()->getType());
    const Expression narrow = evolved(cast->getOperand());
    const bool masks = llvm::isa<llvm::SCEVZeroExtendExpr>(cast) && bits <= widest_mask &&
                       !llvm::isa<llvm::SCEVUnknown>(cast->getOperand());
    return masks ? remainder_of(narrow, std::int64_t{1} << bits) : narrow;
  }
  if (const auto* chain = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution)) {
    // {a,+,b,+,c} is a + b*k + c*k*(k-1)/2.
    Expression sum, falling = 1;
    std::int64_t factorial = 1, order = 0;
    for (const auto* operand : chain->operands()) {
      sum = sum + evolved(operand) * falling / factorial;
      falling = falling * (counter(chain->getLoop()) - order);
      factorial *= ++order;
    }
    return sum;
  }
  if (llvm::isa<llvm::SCEVAddExpr>(evolution)) return folded(ExpressionKind::add);
  if (llvm::isa<llvm::SCEVMulExpr>(evolution)) return folded(ExpressionKind::multiply);
  if (llvm::isa<llvm::SCEVUDivExpr>(evolution)) return folded(ExpressionKind::divide);
  if (llvm::isa<llvm::SCEVSMaxExpr, llvm::SCEVUMaxExpr>(evolution)) return folded(ExpressionKind::maximum);
  if (llvm::isa<llvm::SCEVVScale>(evolution)) throw Unsupported(says::scalable_vectors({}));
  return folded(ExpressionKind::minimum);
}

Expression Translator::computed(llvm::Value* value) {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value))
    return constant->isZero() ? 0 : 1;  // One bit.
  if (llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(value)) return 0;
  if (is_of_command_line(value)) return unknown(value);
  if (const auto place = places_.holding(value)) {
    const auto& layout = evolution_.getDataLayout();
    if (const auto held = symbols_.value_in(*place, value_type(value->getType(), layout))) return *held;
    return unknown(value);
  }
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) return loaded(*load);
  if (auto* compare = llvm::dyn_cast<llvm::CmpInst>(value)) return comparison(*compare);
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(value)) {
    return loops_.isLoopHeader(phi->getParent()) ? recurrence(*phi) : merged(*phi);
  }
  auto* operation = llvm::dyn_cast<llvm::Instruction>(value);
  return operation != nullptr ? arithmetic(*operation) : unknown(value);
}

// What ScalarEvolution leaves opaque.
Expression Translator::arithmetic(llvm::Instruction& operation) {
  using Op = llvm::Instruction;
  const llvm::Loop* loop = loops_.getLoopFor(operation.getParent());
  const auto operand = [&](unsigned i) { return value(operation.getOperand(i), loop); };
  const bool logical = operation.getType()->isIntegerTy(1);
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation)) {
    if (call->getIntrinsicID() == llvm::Intrinsic::expect) return operand(0);
    return unknown(&operation);
  }
  switch (operation.getOpcode()) {
    case Op::Select:
      if (logical && operand(2).constant() == 0) return minimum(operand(0), operand(1));
      if (logical && operand(1).constant() == 1) return maximum(operand(0), operand(2));
      return select(operand(0), operand(1), operand(2));
    case Op::Freeze:
    case Op::Trunc:
    case Op::IntToPtr:
    case Op::PtrToInt:
      return operand(0);
    case Op::SDiv:
      return operand(0) / operand(1);
    case Op::SRem:
      return remainder_of(operand(0), operand(1));
    case Op::And:
      if (logical) return minimum(operand(0), operand(1));
      break;
    case Op::Or:
      if (logical) return maximum(operand(0), operand(1));
      break;
    case Op::Xor:
      if (logical) return negated(operand(1).constant() == 1 ? operand(0) : is_equal(operand(0), operand(1)));
      break;
    case Op::AShr:
      if (const auto bits = operand(1).constant(); bits && *bits >= 0 && *bits < 63)
        return operand(0) / (std::int64_t{1} << *bits);
      break;
    default:
      break;
  }
  // It changes only where its operands do, unless it is a call.
  if (llvm::isa<llvm::CallInst>(operation) || !operation.getOperand(0)->getType()->isIntOrPtrTy())
    return unknown(&operation);
  Expression operands;
  for (unsigned i = 0; i < operation.getNumOperands(); ++i) operands = operands + operand(i);
  return unknown(&operation, {changes_in(operands, loop)});
}

Expression Translator::real(llvm::Value* value, const llvm::Loop* scope) {
  if (const auto* widened = llvm::dyn_cast<llvm::FPExtInst>(value))
    return real(widened->getOperand(0), scope);
  if (value->getType()->isDoubleTy() || value->getType()->isFloatTy()) {
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(value))
      return comparable(constant->getValueAPF().convertToDouble());
    if (places_.holding(value)) return computed(value);
  }
  return unknown(value);
}

Expression Translator::comparison(llvm::CmpInst& comparison) {
  const llvm::Loop* loop = loops_.getLoopFor(comparison.getParent());
  const auto predicate = comparison.getPredicate();
  if (predicate == llvm::CmpInst::FCMP_UNO || predicate == llvm::CmpInst::FCMP_FALSE)
    return 0;  // Data holds no NaN.
  if (predicate == llvm::CmpInst::FCMP_ORD || predicate == llvm::CmpInst::FCMP_TRUE) return 1;
  if (comparison.getType()->isVectorTy()) return unknown(&comparison);
  llvm::Value *left = comparison.getOperand(0), *right = comparison.getOperand(1);
  if (comparison.isFPPredicate()) return ordered(predicate, real(left, loop), real(right, loop));
  const Expression gap = normalised(value(left, loop) - value(right, loop));
  // Arrays are neither null nor each other.
  const bool apart = has_leaf(gap, Leaf::array) && changes_in(gap, loop) == nullptr;
  return ordered(predicate, apart && comparison.isEquality() ? 1 : gap, 0);
}

Expression Translator::loaded(llvm::LoadInst& load) {
  const llvm::Loop* loop = loops_.getLoopFor(load.getParent());
  const Expression address = normalised(value(load.getPointerOperand(), loop));
  if (load.getType()->isPointerTy()) {
    if (const auto slot = split_address(address)) return symbols_.row_at(*slot);
  }
  const auto same = std::ranges::find(data_, address, &Datum::loaded_from);
  if (same != data_.end()) return leaf(Leaf::datum, static_cast<int>(same - data_.begin()));
  data_.push_back(
      {changes_in(address, loop), address, value_type(load.getType(), load.getDataLayout()).bytes});
  return leaf(Leaf::datum, static_cast<int>(data_.size()) - 1);
}

Expression Translator::unknown(llvm::Value* value) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  return unknown(value, {instruction == nullptr ? nullptr : loops_.getLoopFor(instruction->getParent())});
}

Expression Translator::unknown(llvm::Value* value, Datum datum) {
  const auto [entry, added] = datum_of_value_.try_emplace(value, data_.size());
  if (added) data_.emplace_back();
  const bool in_a_loop = datum.changes_in != nullptr && value->getType()->isIntegerTy();
  if (in_a_loop && llvm::isa<llvm::PHINode, llvm::CallInst>(value) && is_read(value)) datum.option = value;
  data_[entry->second] = std::move(datum);
  return leaf(Leaf::datum, entry->second);
}

}  // namespace cyclecast
