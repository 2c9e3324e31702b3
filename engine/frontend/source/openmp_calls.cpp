#include "engine/frontend/source/openmp_calls.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cyclecast {
namespace {

constexpr llvm::StringLiteral region_opening = "cyclecast.open_region",
                              region_closing = "cyclecast.close_region";

// libomp's sched_type. `ordered` adds 32, and modifiers take higher bits.
constexpr unsigned schedule_bits = 31, static_chunked = 1, static_whole = 2, dynamic_chunked = 3,
                   guided_chunked = 4, static_simd_chunked = 13, guided_simd_chunked = 14;

void leave_out_of_contexts(llvm::CallBase& call) {
  if (const llvm::DILocation* place = call.getDebugLoc().get())
    call.setDebugLoc(llvm::DILocation::get(call.getContext(), 0, 0, place->getScope()));
}

// __kmpc_fork_call(place, count, body, shared...) or __kmpc_fork_call_if(place, count, body, if, shared).
void call_in_place(llvm::CallBase& fork, bool has_condition) {
  auto* body = llvm::dyn_cast<llvm::Function>(fork.getArgOperand(2));
  if (body == nullptr) return;
  llvm::Module& module = *fork.getModule();
  llvm::IRBuilder<> builder(&fork);

  std::vector<llvm::Value*> arguments(2, module.getOrInsertGlobal("cyclecast.thread", builder.getInt32Ty()));
  arguments.insert(arguments.end(), fork.arg_begin() + (has_condition ? 4 : 3), fork.arg_end());
  arguments.resize(body->arg_size());  // With a condition, flang passes `shared` even if there is none.
  builder.CreateCall(module.getOrInsertFunction(region_opening, builder.getVoidTy(), builder.getInt32Ty()),
                     {has_condition ? fork.getArgOperand(3) : builder.getInt32(1)});
  leave_out_of_contexts(*builder.CreateCall(body, arguments));
  builder.CreateCall(module.getOrInsertFunction(region_closing, builder.getVoidTy()));
  fork.eraseFromParent();
}

bool is_outlined(llvm::StringRef name) {
  return name.contains(".omp_outlined") || name.contains("..omp_par");
}

void rewrite_for_first_thread(llvm::CallBase& call) {
  const llvm::StringRef name = call.getCalledOperand()->getName().rtrim('_');
  const OpenMpCall role = openmp_role_of(call);
  if (name.starts_with("__kmpc_fork_call")) {
    call_in_place(call, name.ends_with("_if"));
  } else if (name == "omp_get_num_threads") {
    replace_by_size(call, members_name);
  } else if (role == OpenMpCall::goes_alone || role == OpenMpCall::reduction) {
    call.replaceAllUsesWith(llvm::ConstantInt::get(call.getType(), 1));
  } else if (is_outlined(name) &&
             name.contains("outlined_debug")) {  // clang wraps a region's body for debuggers.
    leave_out_of_contexts(call);
  } else if (is_outlined(name) && call.use_empty()) {  // The copy for when `if` fails.
    call.eraseFromParent();
  }
}

}  // namespace

OpenMpCall openmp_role_of(const llvm::CallBase& call) {
  return llvm::StringSwitch<OpenMpCall>(call.getCalledOperand()->getName())
      .Case("__kmpc_push_num_threads", OpenMpCall::sets_threads)
      .Case(region_opening, OpenMpCall::opens_region)
      .Case("__kmpc_serialized_parallel", OpenMpCall::skips_region)
      .Case(region_closing, OpenMpCall::closes_region)
      .StartsWith("__kmpc_for_static_init", OpenMpCall::shares_loop)
      .StartsWith("__kmpc_dispatch_init", OpenMpCall::shares_loop)
      .Cases({"__kmpc_barrier", "__kmpc_cancel_barrier", "__kmpc_copyprivate"}, OpenMpCall::barrier)
      .StartsWith("__kmpc_reduce", OpenMpCall::reduction)
      .Cases({"__kmpc_single", "__kmpc_master", "__kmpc_masked"}, OpenMpCall::goes_alone)
      .Cases({"__kmpc_end_single", "__kmpc_end_master", "__kmpc_end_masked"}, OpenMpCall::rejoins)
      .StartsWith("__kmpc_critical", OpenMpCall::takes_turn)
      .Case("__kmpc_ordered", OpenMpCall::takes_turn)
      .StartsWith("omp_set_lock", OpenMpCall::takes_turn)
      .Default(OpenMpCall::other);
}

StatedSchedule schedule_of(const llvm::CallBase& call) {
  const auto* stated = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(2));
  llvm::Value* chunk = call.getArgOperand(call.arg_size() - 1);
  switch (stated == nullptr ? 0 : stated->getZExtValue() & schedule_bits) {
    case static_whole:
      return {TeamSchedule::fixed};
    case static_chunked:
    case static_simd_chunked:
      return {TeamSchedule::fixed, chunk};
    case dynamic_chunked:
      return {TeamSchedule::dynamic, chunk};
    case guided_chunked:
    case guided_simd_chunked:
      return {TeamSchedule::guided, chunk};
    default:
      return {};
  }
}

// A global variable that nothing stores to is a size of its own name.
void replace_by_size(llvm::CallBase& call, llvm::StringRef name) {
  llvm::IRBuilder<> builder(&call);
  call.replaceAllUsesWith(
      builder.CreateLoad(call.getType(), call.getModule()->getOrInsertGlobal(name, call.getType())));
  call.eraseFromParent();
}

void follow_first_thread(llvm::Module& module) {
  std::vector<llvm::CallBase*> calls;
  for (auto& function : module) {
    for (auto& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) calls.push_back(call);
    }
  }
  for (auto* call : calls) rewrite_for_first_thread(*call);
}

}  // namespace cyclecast
