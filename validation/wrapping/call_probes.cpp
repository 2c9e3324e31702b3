#include "validation/wrapping/call_probes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "engine/core/calls.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/loop_extent.hpp"
#include "engine/support/text.hpp"
#include "validation/probes/interface.hpp"

namespace cyclecast::wrapping {
namespace {

using probes::CallKind;

llvm::StringRef callee_name(const llvm::CallBase& call) {
  const auto* named = llvm::dyn_cast<llvm::GlobalValue>(call.getCalledOperand());
  return named == nullptr ? "" : named->getName();
}

// The arguments whose product is the bytes that a call allocates; none if it is no allocator's.
std::vector<unsigned> allocated_by(llvm::StringRef name) {
  const bool places_only = name.ends_with("Pv");  // Placement new.
  if (name == "malloc" || ((name.starts_with("_Znw") || name.starts_with("_Zna")) && !places_only))
    return {0};
  if (name == "calloc") return {0, 1};
  if (name == "realloc" || name == "aligned_alloc" || name == "memalign") return {1};
  if (name == "posix_memalign") return {2};
  return {};
}

// True if the call is for memory.
bool probe_memory(llvm::CallBase& call) {
  const llvm::StringRef name = callee_name(call);
  const bool frees = name == "free" || name.starts_with("_Zdl") || name.starts_with("_Zda");
  Builder builder(&call);
  if (frees || name == "realloc" || name == "munmap" || name.contains("Deallocate"))
    call_probe(builder, "release", {});
  const std::vector<unsigned> factors = allocated_by(name);
  if (factors.empty() || factors.back() >= call.arg_size()) return frees;
  llvm::Value* bytes = builder.getInt64(1);
  for (const unsigned factor : factors)
    bytes = builder.CreateMul(bytes, builder.CreateZExtOrTrunc(call.getArgOperand(factor), bytes->getType()));
  call_probe(builder, "allocate", {bytes});
  return true;
}

bool is_in_c_library(const llvm::Function& callee) {
  const llvm::TargetLibraryInfoImpl library(callee.getParent()->getTargetTriple());
  llvm::LibFunc known{};
  return library.getLibFunc(callee.getName(), known);
}

bool is_mathematical(const llvm::Function& callee) {
  return callee.arg_size() > 0 && callee.getArg(0)->getType()->isFPOrFPVectorTy() && is_in_c_library(callee);
}

std::optional<CallKind> kind_of(const llvm::CallBase& call, const CallContext& context) {
  if (forked_by(call) != nullptr) return CallKind::fork;
  if (call.isInlineAsm() || call.isMustTailCall() || call.hasFnAttr(llvm::Attribute::ReturnsTwice))
    return std::nullopt;
  const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
  if (callee == nullptr) return CallKind::unknown;
  if (context.entries.contains(callee)) return CallKind::wrapped;
  if (context.relays.contains(callee) && context.loops.getLoopFor(call.getParent()) != nullptr)
    return CallKind::relay;
  if (!callee->isDeclaration() || callee->isIntrinsic() || is_probe(*callee) ||
      is_priced_elsewhere(callee->getName()) || is_mathematical(*callee))
    return std::nullopt;
  return CallKind::unknown;
}

// The arguments that hold the count and the type of the data that an MPI call sends, or else receives.
std::optional<std::pair<unsigned, unsigned>> message_arguments(llvm::StringRef name) {
  const auto among = [&](std::initializer_list<llvm::StringRef> names) {
    return llvm::any_of(names, [&](auto each) { return name == each || name == "i" + each.str(); });
  };
  if (among(
          {"send", "ssend", "bsend", "rsend", "recv", "sendrecv", "sendrecv_replace", "bcast", "put", "get"}))
    return {{1, 2}};
  if (among({"reduce", "allreduce", "scan", "exscan"})) return {{2, 3}};
  // With MPI_IN_PLACE, only the side that receives has a valid type.
  if (among({"allgather", "alltoall"})) return {{4, 5}};
  return std::nullopt;
}

void probe_message(llvm::CallBase& call, llvm::StringRef symbol) {
  const std::string lowered = symbol.lower();
  llvm::StringRef name = lowered;
  const bool fortran = name.consume_back("_");
  const auto arguments = name.consume_front("mpi_") ? message_arguments(name) : std::nullopt;
  if (!arguments || arguments->second >= call.arg_size()) return;
  Builder builder(&call);
  const auto word = [&](unsigned argument) {
    llvm::Value* value = call.getArgOperand(argument);
    if (fortran) value = builder.CreateLoad(builder.getInt32Ty(), value);
    return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                           : builder.CreateSExt(value, builder.getInt64Ty());
  };
  call_probe(builder, "message",
             {word(arguments->first), word(arguments->second), builder.getInt32(fortran)});
}

// Whether the team divides the runs of this instruction among its members.
bool is_shared_out(const llvm::Instruction& instruction, const llvm::DominatorTree& dominators) {
  for (const auto* above = dominators.getNode(instruction.getParent()); above != nullptr;
       above = above->getIDom()) {
    for (const llvm::Instruction& earlier : llvm::reverse(*above->getBlock())) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&earlier);
      if (call == nullptr || !dominators.dominates(call, &instruction)) continue;
      const std::string_view name = callee_name(*call);
      if (starts_with_any(name, {"__kmpc_for_static_init", "__kmpc_dispatch_init"})) return true;
      if (starts_with_any(name, {"__kmpc_for_static_fini", "__kmpc_dispatch_deinit", "__kmpc_barrier"}))
        return false;
    }
  }
  return false;
}

void probe_return(llvm::CallBase& call, llvm::Value* depth) {
  std::vector<llvm::Instruction*> after;
  if (!call.isTerminator()) after.push_back(call.getNextNode());
  for (unsigned i = 0; call.isTerminator() && i < call.getNumSuccessors(); ++i)
    after.push_back(&*call.getSuccessor(i)->getFirstInsertionPt());
  for (llvm::Instruction* next : after) {
    Builder builder(next);
    call_probe(builder, "return", {depth});
  }
}

}  // namespace

llvm::Function* forked_by(const llvm::CallBase& call) {
  constexpr unsigned region_argument = 2;
  if (!callee_name(call).starts_with("__kmpc_fork_")) return nullptr;
  return llvm::dyn_cast<llvm::Function>(call.getArgOperand(region_argument));
}

bool is_static_part(const llvm::Loop& loop, const llvm::DominatorTree& dominators) {
  const auto is_shared = [&](const llvm::Loop* each) {
    return each != nullptr && is_shared_out(*each->getHeader()->getTerminator(), dominators);
  };
  const auto takes_chunks = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && callee_name(*call).starts_with("__kmpc_dispatch_next");
  };
  const auto is_chunk = [&](const llvm::Loop* inner) {
    return position_of(loop_location(*inner)) == position_of(loop_location(loop));
  };
  return is_shared(&loop) && !is_shared(loop.getParentLoop()) &&
         llvm::none_of(*loop.getHeader(), takes_chunks) && llvm::none_of(loop, is_chunk);
}

bool may_call_entry(const llvm::Function& function, const std::set<const llvm::Function*>& entries) {
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr || call->isInlineAsm() || call->doesNotReturn()) return false;
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr || entries.contains(callee)) return true;
    return callee->isDeclaration() && !callee->isIntrinsic() && !is_in_c_library(*callee) &&
           !starts_with_any(callee->getName(), {"__", "_Fortran", "_ZSt", "_ZNS", "_ZNKS", "omp_"});
  });
}

bool probe_calls(llvm::Function& function, const CallContext& context, CountedLoops& counted, Sites& sites) {
  std::vector<llvm::CallBase*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) calls.push_back(call);
  }
  const bool shares_work =
      llvm::any_of(calls, [](auto* call) { return callee_name(*call).starts_with("__kmpc_"); });
  llvm::Value* depth = context.depth;
  bool any = false;
  for (llvm::CallBase* call : calls) {
    const auto kind = probe_memory(*call) ? std::nullopt : kind_of(*call, context);
    if (!kind) continue;
    any = true;
    if (depth == nullptr) {
      Builder start = at_start(function);
      depth = call_probe(start, "depth", {}, start.getInt32Ty());
    }
    llvm::json::Array loops;  // Innermost first.
    for (auto* loop = context.loops.getLoopFor(call->getParent()); loop != nullptr;
         loop = loop->getParentLoop()) {
      if (!shares_work || !is_shared_out(*loop->getHeader()->getTerminator(), context.dominators))
        loops.emplace_back(counted.site_of(*loop));
    }
    llvm::json::Object description{{"call", callee_name(*call).str()},
                                   {"place", column_of(user_position(call->getDebugLoc().get()))},
                                   {"forks", *kind == CallKind::fork},
                                   {"relays", *kind == CallKind::relay},
                                   {"divided", shares_work && is_shared_out(*call, context.dominators)},
                                   {"loops", std::move(loops)}};
    Builder builder(call);
    sites.report(builder, "call", sites.add(std::move(description)),
                 {depth, call->getCalledOperand(), builder.getInt32(static_cast<int>(*kind))});
    probe_message(*call, callee_name(*call));
    probe_return(*call, depth);
  }
  return any;
}

}  // namespace cyclecast::wrapping
