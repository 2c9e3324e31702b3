#include "validation/wrapping/sites.hpp"

#include <fmt/core.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace cyclecast::wrapping {
namespace {

constexpr llvm::StringLiteral probe_prefix = "cyclecast_";

llvm::StructType* unit_type(llvm::LLVMContext& context) {  // probes::Unit
  auto* number = llvm::Type::getInt32Ty(context);
  return llvm::StructType::get(llvm::PointerType::getUnqual(context), number, number);
}

}  // namespace

Sites::Sites(llvm::Module& module)
    : module_(module),
      unit_(new llvm::GlobalVariable(module, unit_type(module.getContext()), false,
                                     llvm::GlobalValue::InternalLinkage, nullptr, "cyclecast.unit")) {}

int Sites::add(llvm::json::Object description) {
  descriptions_.emplace_back(std::move(description));
  return static_cast<int>(descriptions_.size()) - 1;
}

llvm::CallInst* Sites::report(Builder& builder, llvm::StringRef name, int site,
                              std::vector<llvm::Value*> arguments, llvm::Type* result) {
  arguments.insert(arguments.begin(), {unit_, builder.getInt32(site)});
  return call_probe(builder, name, arguments, result);
}

void Sites::finish(llvm::json::Object note) {
  constexpr int before_the_programs_own = 101;  // The priorities below are the system's.
  llvm::LLVMContext& context = module_.getContext();
  auto* start = llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                                       llvm::GlobalValue::InternalLinkage, "cyclecast.start", module_);
  Builder builder(llvm::BasicBlock::Create(context, "", start));
  auto* count = builder.getInt32(descriptions_.size());
  note["sites"] = std::move(descriptions_);
  auto* text = builder.CreateGlobalString(llvm::formatv("{0}", llvm::json::Value(std::move(note))).str());
  unit_->setInitializer(llvm::ConstantStruct::get(unit_type(context), text, count, builder.getInt32(0)));
  call_probe(builder, "wrap_the_linker_too", {unit_});
  builder.CreateRetVoid();
  llvm::appendToGlobalCtors(module_, start, before_the_programs_own);
}

llvm::CallInst* call_probe(Builder& builder, llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments,
                           llvm::Type* result) {
  std::vector<llvm::Type*> types;
  for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(result != nullptr ? result : builder.getVoidTy(), types, false);
  auto probe = builder.GetInsertBlock()->getModule()->getOrInsertFunction((probe_prefix + name).str(), type);
  auto* function = llvm::cast<llvm::Function>(probe.getCallee());
  function->setDoesNotThrow();
  // The optimiser may then keep the program's values in registers across the probes in its hot loops.
  if (llvm::is_contained({"work", "branch", "trips", "index"}, name))
    function->setOnlyAccessesInaccessibleMemory();
  return builder.CreateCall(probe, arguments);
}

bool is_probe(const llvm::Function& function) { return function.getName().starts_with(probe_prefix); }

Builder at_start(llvm::Function& function) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  return {&entry, entry.getFirstNonPHIOrDbgOrAlloca()};
}

llvm::AllocaInst* add_counter(llvm::Function& function) {
  Builder first(&*function.getEntryBlock().begin());
  llvm::AllocaInst* counter = first.CreateAlloca(first.getInt64Ty());
  at_start(function).CreateStore(first.getInt64(0), counter);
  return counter;
}

void increase(Builder& builder, llvm::AllocaInst* counter, std::int64_t amount) {
  llvm::Value* before = builder.CreateLoad(builder.getInt64Ty(), counter);
  builder.CreateStore(builder.CreateAdd(before, builder.getInt64(amount)), counter);
}

std::string line_of(const Position& position) { return fmt::format("{}:{}", position.file, position.line); }

std::string column_of(const Position& position) {
  return fmt::format("{}:{}", line_of(position), position.column);
}

}  // namespace cyclecast::wrapping
