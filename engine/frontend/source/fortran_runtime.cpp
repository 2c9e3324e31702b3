#include "engine/frontend/source/fortran_runtime.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <cstring>
#include <map>

#include "engine/frontend/source/fortran_types.hpp"
#include "engine/program/array_descriptor.hpp"

namespace cyclecast {
namespace {

namespace field = flang_descriptor;

constexpr llvm::StringLiteral assignment_mark = "cyclecast.assignment";

auto members_of(const llvm::DICompositeType& record) {
  return llvm::map_range(record.getElements(),
                         [](const llvm::DINode* each) { return llvm::cast<llvm::DIDerivedType>(each); });
}

bool is_integer_member(const llvm::DIType* type) {
  const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(type);
  return basic != nullptr && basic->getSignedness() == llvm::DIBasicType::Signedness::Signed;
}

// Its bytes are all of its value: it has no allocatable member. A scalar's pointer may be one.
bool is_flat(const llvm::DIType* type) {
  if (const auto* array = as_described_array(type)) return array->getRawAllocated() == nullptr;
  if (const auto* array = as_fixed_array(type)) return is_flat(array->getBaseType());
  if (const auto* record = as_record(type))
    return llvm::all_of(members_of(*record),
                        [](const auto* member) { return is_flat(member->getBaseType()); });
  return type != nullptr && !llvm::isa<llvm::DIDerivedType>(type) && type->getSizeInBits() > 0;
}

// Its allocatable members are arrays of flat elements.
bool can_copy_members(const llvm::DICompositeType& record) {
  return llvm::all_of(members_of(record), [](const auto* member) {
    const llvm::DIType* type = member->getBaseType();
    if (const auto* inner = as_record(type)) return can_copy_members(*inner);
    const auto* array = as_described_array(type);
    return is_flat(type) || (array != nullptr && is_flat(array->getBaseType()));
  });
}

// Writes plain code in front of one call.
class RuntimeSpeller {
 public:
  RuntimeSpeller(llvm::CallInst& call, bool uses_library)
      : call_(call), builder_(&call), uses_library_(uses_library) {}

  // Each of these says whether the call can go.
  bool assign() {
    llvm::Value *to = argument(0), *from = argument(1);
    const auto source = shape_at(from, call_), target = shape_at(to, call_);
    if (!source || (source->rank == 0 && !target)) return false;
    if (source->rank == 0 && target->rank == 0)
      return assign_record(*source, to, from, target->may_be_unallocated);
    if (source->record != nullptr && !is_flat(source->record)) return false;
    if (source->rank > 0 && target && target->may_be_unallocated) allocate_like(to, from, source->rank, true);
    copy_elements(to, from, *source, source->rank > 0 ? source->rank : target->rank);
    return true;
  }

  bool pack() {
    const auto shape = shape_at(argument(1), call_);
    if (!shape || (shape->record != nullptr && !is_flat(shape->record))) return false;
    allocate_like(argument(0), argument(1), shape->rank, false);
    copy_elements(argument(0), argument(1), *shape, shape->rank);
    return true;
  }

  bool unpack() {
    if (llvm::isa<llvm::ConstantPointerNull>(argument(0))) return true;  // The callee only read it.
    const auto shape = shape_at(argument(0), call_);
    if (shape) copy_elements(argument(0), argument(1), *shape, shape->rank);
    return shape.has_value();
  }

  bool test_contiguity() {
    const auto shape = shape_at(argument(0), call_);
    if (!shape) return false;
    llvm::Value *packed = number(argument(0), field::element_bytes), *holds = builder_.getTrue();
    for (int d = 0; d < shape->rank; ++d) {
      llvm::Value* extent = number(argument(0), field::extent(d));
      llvm::Value* fits = builder_.CreateICmpEQ(number(argument(0), field::stride(d)), packed);
      holds = builder_.CreateAnd(holds, builder_.CreateOr(fits, builder_.CreateICmpEQ(extent, one())));
      packed = builder_.CreateMul(packed, extent);
    }
    call_.replaceAllUsesWith(holds);
    return true;
  }

  // (descriptor, dimension, lower, upper). Gives the rank so far.
  int set_bounds() {
    const auto d = static_cast<int>(llvm::cast<llvm::ConstantInt>(argument(1))->getZExtValue());
    store(argument(0), field::lower(d), argument(2));
    store(argument(0), field::extent(d),
          builder_.CreateAdd(builder_.CreateSub(argument(3), argument(2)), one()));
    return d + 1;
  }

  void allocate(int rank) {
    llvm::Value* bytes = number(argument(0), field::element_bytes);
    for (int d = 0; d < rank; ++d) {
      store(argument(0), field::stride(d), bytes);
      bytes = builder_.CreateMul(bytes, number(argument(0), field::extent(d)));
    }
    store(argument(0), 0, allocation(bytes));
    call_.replaceAllUsesWith(llvm::ConstantInt::get(call_.getType(), 0));
  }

 private:
  [[nodiscard]] llvm::Value* argument(unsigned index) const { return call_.getArgOperand(index); }
  llvm::Value* one() { return builder_.getInt64(1); }
  llvm::Value* at(llvm::Value* object, std::uint64_t offset) {
    return builder_.CreatePtrAdd(object, builder_.getInt64(offset));
  }
  llvm::Value* data(llvm::Value* descriptor) { return builder_.CreateLoad(builder_.getPtrTy(), descriptor); }
  llvm::Value* number(llvm::Value* descriptor, std::int64_t offset) {
    return builder_.CreateLoad(builder_.getInt64Ty(), at(descriptor, offset));
  }
  void store(llvm::Value* descriptor, std::int64_t offset, llvm::Value* value) {
    builder_.CreateStore(value, at(descriptor, offset));
  }
  llvm::Value* allocation(llvm::Value* bytes) {
    return builder_.CreateCall(
        call_.getModule()->getOrInsertFunction("malloc", builder_.getPtrTy(), builder_.getInt64Ty()), bytes);
  }

  void allocate_like(llvm::Value* to, llvm::Value* from, int rank, bool keeps_storage) {
    llvm::Value* bytes = number(from, field::element_bytes);
    store(to, field::element_bytes, bytes);
    for (int d = 0; d < rank; ++d) {
      llvm::Value* extent = number(from, field::extent(d));
      if (!keeps_storage) store(to, field::lower(d), one());
      store(to, field::extent(d), extent);
      store(to, field::stride(d), bytes);
      bytes = builder_.CreateMul(bytes, extent);
    }
    llvm::Value* storage = allocation(bytes);
    if (llvm::Value* old = keeps_storage ? data(to) : nullptr)
      storage = builder_.CreateSelect(builder_.CreateIsNull(old), storage, old);
    store(to, 0, storage);
  }

  // Leaves the builder in the body. As in flang's own loops, the counter comes first and starts at 1.
  llvm::Value* open_loop(llvm::Value* trips) {
    llvm::BasicBlock* before = builder_.GetInsertBlock();
    llvm::BasicBlock* after = before->splitBasicBlock(builder_.GetInsertPoint());
    auto* head = llvm::BasicBlock::Create(call_.getContext(), "", call_.getFunction(), after);
    auto* body = llvm::BasicBlock::Create(call_.getContext(), "", call_.getFunction(), after);
    before->getTerminator()->setSuccessor(0, head);
    builder_.SetInsertPoint(head);
    llvm::PHINode* counter = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    llvm::Instruction* test = builder_.CreateCondBr(builder_.CreateICmpSLE(counter, trips), body, after);
    if (uses_library_) test->setMetadata(assignment_mark, llvm::MDNode::get(call_.getContext(), {}));
    builder_.SetInsertPoint(body);
    auto* next = llvm::cast<llvm::Instruction>(builder_.CreateNSWAdd(counter, one()));
    builder_.CreateBr(head);
    counter->addIncoming(one(), before);
    counter->addIncoming(next, body);
    builder_.SetInsertPoint(next);
    return builder_.CreateNSWSub(counter, one());
  }

  // A source of rank 0 is repeated.
  void copy_elements(llvm::Value* to, llvm::Value* from, const ArrayShape& source, int rank) {
    struct Dimension {
      llvm::Value *extent, *to_stride, *from_stride;
    };
    std::vector<Dimension> dimensions;
    for (int d = rank - 1; d >= 0; --d) {
      dimensions.push_back({number(source.rank > 0 ? from : to, field::extent(d)),
                            number(to, field::stride(d)),
                            source.rank > 0 ? number(from, field::stride(d)) : builder_.getInt64(0)});
    }
    llvm::Value *target = data(to), *origin = data(from);
    for (const auto& [extent, to_stride, from_stride] : dimensions) {
      llvm::Value* index = open_loop(extent);
      target = builder_.CreatePtrAdd(target, builder_.CreateNSWMul(index, to_stride));
      origin = builder_.CreatePtrAdd(origin, builder_.CreateNSWMul(index, from_stride));
    }
    builder_.CreateStore(builder_.CreateLoad(source.element, origin), target);
    builder_.SetInsertPoint(&call_);
  }

  bool assign_record(const ArrayShape& shape, llvm::Value* to, llvm::Value* from, bool is_local) {
    if (shape.record == nullptr || !can_copy_members(*shape.record)) return false;
    copy_members(*shape.record, data(to), data(from), is_local);
    return true;
  }

  void copy_members(const llvm::DICompositeType& record, llvm::Value* to, llvm::Value* from, bool is_local) {
    for (const llvm::DIDerivedType* member : members_of(record)) {
      const llvm::DIType* type = member->getBaseType();
      llvm::Value *target = at(to, member->getOffsetInBits() / 8),
                  *origin = at(from, member->getOffsetInBits() / 8);
      const auto* array = as_described_array(type);
      if (const auto* inner = as_record(type)) {
        copy_members(*inner, target, origin, is_local);
      } else if (const auto shape = array != nullptr && !is_flat(array) ? shape_of(*array) : std::nullopt) {
        if (is_local) allocate_like(target, origin, shape->rank, true);
        copy_elements(target, origin, *shape, shape->rank);
      } else if (is_integer_member(type)) {  // It may bound a later loop.
        builder_.CreateStore(builder_.CreateLoad(builder_.getIntNTy(type->getSizeInBits()), origin), target);
      } else if (array == nullptr) {
        builder_.CreateMemCpy(target, {}, origin, {}, member->getSizeInBits() / 8);
      }
    }
  }

  llvm::CallInst& call_;
  llvm::IRBuilder<> builder_;
  bool uses_library_;
};

void spell_out_calls(llvm::Function& function, bool uses_library) {
  std::vector<llvm::CallInst*> calls;
  for (auto& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call != nullptr && call->getCalledOperand()->getName().starts_with("_FortranA"))
      calls.push_back(call);
  }
  std::map<const llvm::Value*, int> ranks;  // Of the descriptors whose bounds were just set.
  for (llvm::CallInst* call : calls) {
    const llvm::StringRef name = call->getCalledOperand()->getName().drop_front(std::strlen("_FortranA"));
    RuntimeSpeller speller(*call, uses_library);
    bool spelt = true;
    if (name == "Assign" || name == "AssignTemporary") {
      spelt = speller.assign();
    } else if (name == "CopyInAssign") {
      spelt = speller.pack();
    } else if (name == "CopyOutAssign") {
      spelt = speller.unpack();
    } else if (name == "IsContiguous") {
      spelt = speller.test_contiguity();
    } else if (name == "AllocatableSetBounds" || name == "PointerSetBounds") {
      ranks[call->getArgOperand(0)] = speller.set_bounds();
    } else if ((name == "AllocatableAllocate" || name == "PointerAllocate") &&
               ranks.contains(call->getArgOperand(0))) {
      speller.allocate(ranks[call->getArgOperand(0)]);
    } else {
      spelt = false;
    }
    if (spelt) call->eraseFromParent();
  }
}

}  // namespace

void spell_out_fortran_runtime(llvm::Module& module, bool uses_library) {
  for (llvm::Function& function : module) spell_out_calls(function, uses_library);
}

bool stands_for_assignment(const llvm::Instruction& head) { return head.hasMetadata(assignment_mark); }

}  // namespace cyclecast
