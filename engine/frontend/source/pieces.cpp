#include "engine/frontend/source/pieces.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace cyclecast {
namespace {

constexpr llvm::StringLiteral piece_function = "cyclecast.piece";

std::optional<Piece> unpacked_from(const llvm::Value* value) {
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(value))
    return Piece{static_cast<int>(argument->getArgNo())};
  const auto* step = llvm::dyn_cast<llvm::Instruction>(value);
  if (step == nullptr) return std::nullopt;
  if (llvm::isa<llvm::TruncInst, llvm::IntToPtrInst, llvm::ExtractValueInst>(step))
    return unpacked_from(step->getOperand(0));
  if (step->getOpcode() != llvm::Instruction::LShr) return std::nullopt;
  const auto* bits = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
  auto piece = bits == nullptr ? std::nullopt : unpacked_from(step->getOperand(0));
  if (piece) piece->first_bit += static_cast<int>(bits->getZExtValue());
  return piece;
}

bool is_a_member(llvm::Value* value) {
  llvm::SmallVector<llvm::DbgVariableRecord*> records;
  llvm::findDbgUsers(value, records);
  return llvm::any_of(records, [](const auto* record) {
    const auto* expression = record->getExpression();
    return record->getVariable()->isParameter() && expression->isFragment() && !expression->isComplex();
  });
}

// The value that was put into these bits of a wider integer, or null. May add a narrower load.
llvm::Value* packed_at(llvm::Value* whole, unsigned first, llvm::IntegerType* type) {
  namespace pattern = llvm::PatternMatch;
  const unsigned bits = type->getBitWidth(), width = whole->getType()->getIntegerBitWidth();
  llvm::Constant* const zero = llvm::ConstantInt::get(type, 0);
  llvm::Value *left = nullptr, *right = nullptr;
  const llvm::APInt* constant = nullptr;
  if (first >= width) return zero;
  if (first + bits > width) return nullptr;
  if (bits == width) return whole;
  if (match(whole, pattern::m_APInt(constant)))
    return llvm::ConstantInt::get(type, constant->extractBits(bits, first));
  if (match(whole, pattern::m_ZExt(pattern::m_Value(left)))) return packed_at(left, first, type);
  if (match(whole, m_LShr(pattern::m_Value(left), pattern::m_APInt(constant))))
    return packed_at(left, first + constant->getZExtValue(), type);
  if (match(whole, m_Shl(pattern::m_Value(left), pattern::m_APInt(constant)))) {
    const auto shift = constant->getZExtValue();
    return first >= shift ? packed_at(left, first - shift, type) : first + bits <= shift ? zero : nullptr;
  }
  if (match(whole, m_And(pattern::m_Value(left), pattern::m_APInt(constant)))) {
    const llvm::APInt mask = constant->extractBits(bits, first);
    return mask.isZero() ? zero : mask.isAllOnes() ? packed_at(left, first, type) : nullptr;
  }
  if (match(whole, m_Or(pattern::m_Value(left), pattern::m_Value(right)))) {
    left = packed_at(left, first, type);
    right = packed_at(right, first, type);
    return left == zero ? right : right == zero ? left : nullptr;
  }
  // An object copied from memory, as opposed to a long that is cast to an int.
  auto* load = llvm::dyn_cast<llvm::LoadInst>(whole);
  const auto shifts = [](const llvm::User* user) { return llvm::isa<llvm::LShrOperator>(user); };
  if (load == nullptr || first % 8 != 0 || bits % 8 != 0 || llvm::none_of(load->users(), shifts))
    return nullptr;
  llvm::IRBuilder<> builder(load);
  return builder.CreateLoad(type,
                            builder.CreatePtrAdd(load->getPointerOperand(), builder.getInt64(first / 8)));
}

}  // namespace

bool short_cut_packing(llvm::Function& function) {
  bool changed = false;
  for (auto& instruction : llvm::instructions(function)) {
    auto* type = llvm::dyn_cast<llvm::IntegerType>(instruction.getType());
    if (!llvm::isa<llvm::TruncInst>(instruction) || type == nullptr || instruction.use_empty()) continue;
    if (llvm::Value* member = packed_at(instruction.getOperand(0), 0, type)) {
      instruction.replaceAllUsesWith(member);
      changed = true;
    }
  }
  return changed;
}

void isolate_pieces(llvm::Function& function) {
  std::vector<std::pair<llvm::Instruction*, Piece>> members;
  for (auto& instruction : llvm::instructions(function)) {
    const auto piece = instruction.getType()->isIntOrPtrTy() ? unpacked_from(&instruction) : std::nullopt;
    if (piece && is_a_member(&instruction)) members.emplace_back(&instruction, *piece);
  }
  for (const auto& [member, piece] : members) {
    llvm::IRBuilder<> builder(member);
    const auto callee = function.getParent()->getOrInsertFunction(
        piece_function, llvm::FunctionType::get(member->getType(), true));
    member->replaceAllUsesWith(
        builder.CreateCall(callee, {builder.getInt32(piece.argument), builder.getInt32(piece.first_bit)}));
  }
}

std::optional<Piece> piece_of(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  if (call == nullptr || call->getCalledOperand()->getName() != piece_function) return std::nullopt;
  const auto number = [&](unsigned i) {
    return static_cast<int>(llvm::cast<llvm::ConstantInt>(call->getArgOperand(i))->getZExtValue());
  };
  return Piece{number(0), number(1)};
}

}  // namespace cyclecast
