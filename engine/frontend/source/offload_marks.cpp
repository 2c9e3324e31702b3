#include "engine/frontend/source/offload_marks.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

#include <set>

namespace cyclecast {
namespace {

constexpr llvm::StringLiteral mark_name = "cyclecast.offload";

int line_of(const llvm::Instruction& instruction) {
  return instruction.getDebugLoc() ? int(instruction.getDebugLoc().getLine()) : 0;
}

// The first of the function's nearest line from there on; null if the function ends before.
llvm::Instruction* instruction_from(llvm::Function& function, int line) {
  llvm::Instruction* nearest = nullptr;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    if (line_of(each) >= line && !llvm::isa<llvm::PHINode, llvm::LandingPadInst>(each) &&
        (nearest == nullptr || line_of(each) < line_of(*nearest)))
      nearest = &each;
  }
  return nearest;
}

// In the innermost function round the directive, or in each instance of a template.
std::vector<llvm::Instruction*> places_of(const OffloadDirective& directive, llvm::Module& module) {
  std::map<int, std::vector<llvm::Instruction*>> places;  // By the line on which the function starts.
  for (llvm::Function& function : module) {
    const llvm::DISubprogram* program = function.getSubprogram();
    if (program == nullptr || program->isArtificial() || int(program->getLine()) > directive.lines.first ||
        llvm::sys::path::filename(program->getFilename()) != directive.file)
      continue;
    if (llvm::Instruction* place = instruction_from(function, directive.lines.first))
      places[int(program->getLine())].push_back(place);
  }
  return places.empty() ? std::vector<llvm::Instruction*>() : places.rbegin()->second;
}

struct Declared {
  llvm::Value* address = nullptr;
  const llvm::DIType* type = nullptr;
};

// The latest local variable of that name, or else a global one.
Declared declaration_of(const std::string& name, llvm::Function& function, int line) {
  const llvm::DbgVariableRecord* latest = nullptr;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      const llvm::DILocalVariable* variable = record.getVariable();
      if (record.isDbgDeclare() && variable->getName() == name && int(variable->getLine()) <= line &&
          (latest == nullptr || variable->getLine() > latest->getVariable()->getLine()))
        latest = &record;
    }
  }
  if (latest != nullptr) {
    const auto* local = llvm::dyn_cast_or_null<llvm::AllocaInst>(latest->getAddress());
    const bool is_always_there = local != nullptr
                                     ? local->isStaticAlloca()
                                     : llvm::isa_and_nonnull<llvm::Argument>(latest->getAddress());
    return is_always_there ? Declared{latest->getAddress(), latest->getVariable()->getType()} : Declared{};
  }
  for (llvm::GlobalVariable& global : function.getParent()->globals()) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> records;
    global.getDebugInfo(records);
    if (records.size() == 1 && records.front()->getVariable()->getName() == name)
      return {&global, records.front()->getVariable()->getType()};
  }
  return {};
}

// Null for other types than arrays, pointers and integers. A local array is known by its own name.
llvm::Value* value_at(llvm::Value* address, const llvm::DIType* type, llvm::IRBuilder<>& builder) {
  using namespace llvm::dwarf;
  if (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    if (type->getTag() == DW_TAG_pointer_type) return builder.CreateLoad(builder.getPtrTy(), address);
    if (type->getTag() == DW_TAG_reference_type) address = builder.CreateLoad(builder.getPtrTy(), address);
    return value_at(address, derived->getBaseType(), builder);
  }
  if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type)) {
    return basic->getSignedness() ? builder.CreateLoad(builder.getIntNTy(type->getSizeInBits()), address)
                                  : nullptr;
  }
  const auto* array = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
  if (array == nullptr || type->getTag() != DW_TAG_array_type || llvm::isa<llvm::AllocaInst>(address))
    return nullptr;
  const bool has_descriptor = array->getRawDataLocation() != nullptr;
  return has_descriptor ? builder.CreateLoad(builder.getPtrTy(), address) : address;
}

void add_mark(const OffloadMark& mark, llvm::IRBuilder<>& builder) {
  const llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      mark_name, llvm::FunctionType::get(builder.getVoidTy(), true));
  std::vector<llvm::Value*> arguments{builder.getInt32(mark.directive), builder.getInt1(mark.is_exact)};
  if (mark.value != nullptr) arguments.push_back(mark.value);
  llvm::CallInst* call = builder.CreateCall(callee, arguments);
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  call->addFnAttr(llvm::Attribute::get(builder.getContext(), mark_name, mark.name));
}

void add_marks(int number, const OffloadDirective& directive, llvm::Instruction& place) {
  llvm::Function& function = *place.getFunction();
  const bool is_exact = directive.in_step_until > 0;
  if (is_exact && directive.stands_alone() && line_of(place) > directive.in_step_until)
    return;  // In dead code.
  llvm::IRBuilder<> builder(is_exact ? &place : &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto* location =
      llvm::DILocation::get(function.getContext(), directive.lines.first, 0, function.getSubprogram());
  builder.SetCurrentDebugLocation(location);
  add_mark({number, is_exact}, builder);

  std::set<std::string> names;
  for (const MappedArray& array : directive.arrays) {
    names.insert(array.name);
    if (array.elements) array.elements->collect_sizes(names);
  }
  builder.SetInsertPoint(&place);
  builder.SetCurrentDebugLocation(location);
  for (const std::string& name : names) {
    const auto [address, type] = declaration_of(name, function, directive.lines.first);
    if (llvm::Value* value = value_at(address, type, builder))
      add_mark({number, is_exact, name, value}, builder);
  }
}

}  // namespace

void mark_offloads(llvm::Module& module, const std::vector<OffloadDirective>& directives) {
  for (int number = 0; number < std::ssize(directives); ++number) {
    if (directives[number].arrays.empty()) continue;
    for (llvm::Instruction* place : places_of(directives[number], module))
      add_marks(number, directives[number], *place);
  }
}

std::optional<OffloadMark> offload_mark(const llvm::CallInst& call) {
  if (call.getCalledOperand()->getName() != mark_name) return std::nullopt;
  return OffloadMark{int(llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue()),
                     llvm::cast<llvm::ConstantInt>(call.getArgOperand(1))->isOne(),
                     call.getFnAttr(mark_name).getValueAsString().str(),
                     call.arg_size() > 2 ? call.getArgOperand(2) : nullptr};
}

}  // namespace cyclecast
