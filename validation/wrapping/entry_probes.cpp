#include "validation/wrapping/entry_probes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <bit>

#include "validation/wrapping/call_probes.hpp"

namespace cyclecast::wrapping {
namespace {

using probes::Path;

// Null for an argument that fits no word.
llvm::Value* root_word(Builder& builder, const Home& home) {
  llvm::Function& function = *builder.GetInsertBlock()->getParent();
  llvm::Value* value = home.argument >= 0 ? static_cast<llvm::Value*>(function.getArg(home.argument))
                                          : function.getParent()->getNamedValue(home.global);
  if (value == nullptr) return nullptr;
  if (auto* global = llvm::dyn_cast<llvm::GlobalValue>(value); global != nullptr && global->isThreadLocal())
    value = builder.CreateThreadLocalAddress(global);
  llvm::Type* type = value->getType();
  if (type->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  if (!type->isIntegerTy() && !type->isFloatTy() && !type->isDoubleTy()) return nullptr;
  value = builder.CreateBitCast(value, builder.getIntNTy(type->getScalarSizeInBits()));
  return builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
}

llvm::Constant* path_table(llvm::Module& module, const std::vector<Wanted>& wanted) {
  std::vector<std::uint64_t> words;
  for (const Wanted& each : wanted)
    llvm::append_range(words, std::bit_cast<std::array<std::uint64_t, sizeof(Path) / 8>>(each.path));
  llvm::Constant* table = llvm::ConstantDataArray::get(module.getContext(), words);
  return new llvm::GlobalVariable(module, table->getType(), true, llvm::GlobalValue::PrivateLinkage, table);
}

llvm::json::Object description_of(const llvm::Function& function, const Entry& entry,
                                  const std::vector<Wanted>& wanted) {
  constexpr std::array kinds{"size", "real", "array"};
  const Kernel& kernel = entry.kernel;
  llvm::json::Array readings, branches, loops, indexed;
  for (const Wanted& each : wanted)
    readings.emplace_back(llvm::json::Object{{"name", each.name}, {"kind", kinds.at(each.path.kind)}});
  for (const DataBranch& branch : kernel.branches) branches.emplace_back(line_of(branch.position));
  for (const SourceLoop& loop : kernel.loops) {
    if (data_ends(loop) && loop.library_call.empty() && !loop.unknown)
      loops.emplace_back(
          llvm::json::Object{{"line", line_of(loop.position)}, {"place", column_of(loop.position)}});
    for (const SourceAccess& access : loop.accesses) {
      if (!access.index) continue;
      const Array& array = kernel.arrays[access.array];
      indexed.emplace_back(llvm::json::Object{{"array", array.name},
                                              {"place", column_of(access.position)},
                                              {"element_bytes", std::max(1, array.element.bytes)}});
    }
  }
  return llvm::json::Object{{"function", function.getName().str()}, {"name", entry.name},
                            {"has_loops", !kernel.loops.empty()},   {"readings", std::move(readings)},
                            {"branches", std::move(branches)},      {"data_loops", std::move(loops)},
                            {"indexed", std::move(indexed)}};
}

std::vector<llvm::Instruction*> ways_out(llvm::Function& function) {
  std::vector<llvm::Instruction*> ends;
  for (llvm::BasicBlock& block : function) {
    if (!llvm::isa<llvm::ReturnInst, llvm::ResumeInst>(block.getTerminator())) continue;
    llvm::Instruction* tail_call = block.getTerminatingMustTailCall();
    ends.push_back(tail_call != nullptr ? tail_call : block.getTerminator());
  }
  return ends;
}

// OpenMP moves loops into a function of their own, so a fork stands for them.
std::vector<llvm::Instruction*> starts_of_loops(llvm::Function& function, const llvm::LoopInfo& loops) {
  std::vector<llvm::Instruction*> starts;
  for (const llvm::Loop* loop : loops) {
    for (llvm::BasicBlock* before : llvm::predecessors(loop->getHeader())) {
      if (!loop->contains(before)) starts.push_back(before->getTerminator());
    }
  }
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call != nullptr && forked_by(*call) != nullptr) starts.push_back(&instruction);
  }
  return starts;
}

void look(llvm::Instruction* before, int variable, llvm::Value* address, bool only_if_unset) {
  Builder builder(before);
  call_probe(builder, "look", {builder.getInt32(variable), address, builder.getInt32(only_if_unset)});
}

}  // namespace

llvm::Instruction* probe_entry(llvm::Function& function, const Entry& entry, std::vector<Wanted> wanted,
                               WatchedVariables& watched, Sites& sites) {
  Builder builder = at_start(function);
  auto* roots = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt64Ty(), wanted.size()));
  std::vector<Wanted> readable;
  for (Wanted& each : wanted) {
    if (each.home) {
      llvm::Value* word = root_word(builder, *each.home);
      if (word == nullptr) continue;
      each.path.root = std::ssize(readable);
      builder.CreateStore(word, builder.CreateConstGEP1_64(builder.getInt64Ty(), roots, each.path.root));
    } else {
      each.path.variable = std::ssize(watched);
      for (llvm::AllocaInst* variable : each.variables) watched.emplace_back(variable, each.path.variable);
    }
    readable.push_back(std::move(each));
  }
  const int site = sites.add(description_of(function, entry, readable));
  return sites.report(
      builder, "enter", site,
      {&function, path_table(*function.getParent(), readable), builder.getInt32(readable.size()), roots},
      builder.getInt32Ty());
}

void probe_exits(llvm::Function& function, llvm::Instruction* depth) {
  for (llvm::Instruction* end : ways_out(function)) {
    Builder builder(end);
    call_probe(builder, "leave", {depth});
  }
}

void probe_variables(llvm::Function& function, const llvm::LoopInfo& loops, const WatchedVariables& watched) {
  for (const auto& [variable, number] : watched) {
    if (variable->getFunction() != &function) continue;
    if (!variable->getAllocatedType()->isArrayTy()) {  // What the stack held before must not pass for a size.
      Builder builder(variable->getNextNode());
      const auto bytes = variable->getAllocationSize(function.getDataLayout());
      builder.CreateMemSet(variable, builder.getInt8(0), bytes->getFixedValue(), variable->getAlign());
    }
    for (llvm::Instruction* start : starts_of_loops(function, loops)) look(start, number, variable, false);
    for (llvm::Instruction* end : ways_out(function)) look(end, number, variable, true);
  }
}

void probe_inputs_again(llvm::Function& function, const llvm::LoopInfo& loops) {
  const bool is_main = function.getName() == "main" || function.getName() == "_QQmain";
  auto* nowhere = llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(function.getContext()));
  for (llvm::Instruction* start : starts_of_loops(function, loops))
    look(start, probes::all_inputs, nowhere, !is_main);
}

}  // namespace cyclecast::wrapping
