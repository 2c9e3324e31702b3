#include "engine/frontend/source/own_code.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

#include "engine/frontend/source/extraction.hpp"
#include "engine/frontend/source/fortran.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/offload_marks.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// A judgement: the 8 x 8 x 3 of a hexahedron's corners fit, and no grid does.
constexpr std::int64_t most_fixed_iterations = 256;

bool has_only_short_loops(const Kernel& kernel) {
  return std::ranges::all_of(kernel.loops, [&](const SourceLoop& innermost) {
    std::int64_t iterations = 1;
    for (const SourceLoop* loop = &innermost;; loop = &kernel.loops[loop->parent]) {
      const auto trips = loop->trips ? loop->trips->constant() : std::nullopt;
      if (!trips || *trips > most_fixed_iterations) return false;
      iterations *= *trips;
      if (iterations > most_fixed_iterations) return false;
      if (loop->parent < 0) return true;
    }
  });
}

// In unoptimised IR: whether the value is, or is computed from, an integer variable that the loop sets.
bool follows_counter_of(const llvm::Value* value, const llvm::Loop& loop) {
  if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(value)) {
    return variable->getAllocatedType()->isIntegerTy() && llvm::any_of(variable->users(), [&](auto* user) {
             return llvm::isa<llvm::StoreInst>(user) && loop.contains(llvm::cast<llvm::StoreInst>(user));
           });
  }
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
    return llvm::isa<llvm::AllocaInst>(load->getPointerOperand()) &&
           follows_counter_of(load->getPointerOperand(), loop);
  }
  return llvm::isa<llvm::GetElementPtrInst, llvm::BinaryOperator, llvm::CastInst>(value) &&
         llvm::any_of(llvm::cast<llvm::User>(value)->operand_values(),
                      [&](const auto* operand) { return follows_counter_of(operand, loop); });
}

bool argument_moves_addresses(const Kernel& kernel, int argument) {
  std::set<std::string> moving;
  for (const SourceLoop& loop : kernel.loops) {
    for (const SourceAccess& access : loop.accesses) access.address.collect_sizes(moving);
  }
  return std::ranges::any_of(kernel.inputs, [&](const Input& input) {
    return input.home.argument == argument && (input.array >= 0 || moving.contains(input.name));
  });
}

// As dot(&a[i * n], x, n) or eliminate(a, k) does. Only with its caller's loop is the reuse of data seen.
bool works_on_a_row(llvm::Function& function, const Kernel& kernel) {
  return kernel.left_out.empty() && llvm::any_of(function.users(), [&](llvm::User* user) {
           auto* call = llvm::dyn_cast<llvm::CallBase>(user);
           if (call == nullptr || call->getCalledFunction() != &function) return false;
           const llvm::DominatorTree dominators(*call->getFunction());
           const llvm::LoopInfo loops(dominators);
           const llvm::Loop* loop = loops.getLoopFor(call->getParent());
           return loop != nullptr && llvm::any_of(call->args(), [&](const llvm::Use& argument) {
                    return follows_counter_of(argument, *loop) &&
                           argument_moves_addresses(kernel, static_cast<int>(argument.getOperandNo()));
                  });
         });
}

}  // namespace

bool is_users_function(const llvm::Function& function) {
  const auto* program = function.getSubprogram();
  if (program == nullptr || function.isDeclarationForLinker() || is_system_header(program->getFilename()))
    return false;
  const auto* owner = llvm::dyn_cast_or_null<llvm::DICompositeType>(program->getScope());
  const bool is_lambda = owner != nullptr && owner->getName().empty();
  return !is_lambda && !program->getName().contains("(lambda") && !program->isArtificial();
}

OwnCode::OwnCode(llvm::Module& serial_ir) {
  std::vector<std::pair<llvm::Function*, bool>> callees_first;
  {  // Flattening adds functions, which the graph must not see.
    llvm::CallGraph graph(serial_ir);
    for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
      for (const llvm::CallGraphNode* node : *group) {
        if (node->getFunction() != nullptr && !node->getFunction()->isDeclaration())
          callees_first.emplace_back(node->getFunction(), group.hasCycle());
      }
    }
  }
  for (const auto& [function, recursive] : callees_first) {
    if (recursive && is_users_function(*function)) apart_.insert(function->getSubprogram());
  }
  for (const auto& [function, recursive] : callees_first) classify(*function, recursive);
}

void OwnCode::classify(llvm::Function& function, bool recursive) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  const auto brings_loops = [&](const llvm::Instruction& instruction) {
    if (const auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      const auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
      return bytes == nullptr || bytes->getSExtValue() > most_fixed_iterations;
    }
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const auto* callee = call == nullptr ? nullptr : call->getCalledFunction();
    return callee != nullptr && may_have_loops(*callee) && !stands_apart(*callee);
  };
  if (back_edges.empty() && llvm::none_of(llvm::instructions(function), brings_loops)) return;
  looping_.insert(&function);
  if (recursive || !is_users_function(function)) return;
  const Kernel& kernel = kernel_of(function);
  if (!has_only_short_loops(kernel) && !works_on_a_row(function, kernel))
    apart_.insert(function.getSubprogram());
}

bool OwnCode::stands_apart(const llvm::Function& function) const {
  return apart_.contains(function.getSubprogram());
}

bool OwnCode::may_have_loops(const llvm::Function& function) const { return looping_.contains(&function); }

bool OwnCode::listed_elsewhere(const llvm::DILocation* location) const {
  for (; location != nullptr && location->getInlinedAt() != nullptr; location = location->getInlinedAt()) {
    if (apart_.contains(location->getScope()->getSubprogram())) return true;
  }
  return false;
}

const Kernel& OwnCode::kernel_of(llvm::Function& function) {
  if (const auto known = kernels_.find(&function); known != kernels_.end()) return known->second;
  Kernel kernel = extract_kernel(function, [this](const auto* place) { return listed_elsewhere(place); });
  kernel.name = function.getSubprogram()->getName().split('<').first.str();
  return kernels_[&function] = std::move(kernel);
}

std::vector<Kernel> own_kernels(const std::filesystem::path& serial_ir,
                                const std::vector<std::string>& symbols, const GfortranFacts* gfortran,
                                const std::vector<OffloadDirective>& offloads) {
  llvm::LLVMContext context;
  const auto module = read_module(serial_ir, context);
  FortranReader fortran(*module, gfortran);
  mark_offloads(*module, offloads);
  OwnCode own(*module);
  std::vector<Kernel> kernels;
  for (const std::string& symbol : symbols) {
    llvm::Function* function = module->getFunction(symbol);
    if (function == nullptr || !is_users_function(*function)) {
      throw InputError(fmt::format("{}: no function '{}'; build and record the program again",
                                   module->getSourceFileName(), symbol));
    }
    fortran.place_inputs(kernels.emplace_back(own.kernel_of(*function)), *function);
  }
  return kernels;
}

std::string source_hash(std::string_view text) {
  return fmt::format("{:016x}", llvm::xxh3_64bits(llvm::StringRef(text)));
}

}  // namespace cyclecast
