#include "engine/frontend/source/extraction.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

#include <algorithm>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/source/addresses.hpp"
#include "engine/frontend/source/arithmetic.hpp"
#include "engine/frontend/source/carried.hpp"
#include "engine/frontend/source/flatten.hpp"
#include "engine/frontend/source/guards.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/loop_extent.hpp"
#include "engine/frontend/source/offload_marks.hpp"
#include "engine/frontend/source/readings.hpp"
#include "engine/frontend/source/variables.hpp"
#include "engine/program/compound_conditions.hpp"
#include "engine/program/polynomial.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr int deepest_nest = 10;
constexpr std::size_t most_accesses = 5000;
constexpr std::int64_t largest_object_copy = 256;  // Longer copies are loops of their own.

// flang's library works on whole arrays in these.
bool is_array_intrinsic(llvm::StringRef name) {
  return name.consume_front("_FortranA") &&
         llvm::any_of(
             std::initializer_list<const char*>{"Assign", "Matmul", "DotProduct", "Sum", "Product", "Maxval",
                                                "Minval", "Maxloc", "Minloc", "Transpose", "Spread", "Cshift",
                                                "Eoshift", "Pack", "Unpack", "Reshape", "Norm2", "Count"},
             [&](const char* prefix) { return name.starts_with(prefix); });
}

bool takes_no_time(llvm::StringRef name) {
  return name.starts_with("omp_") || name.starts_with("_Zn") || name.starts_with("_Zd") || name == "free" ||
         name.ends_with("alloc") || name == "posix_memalign";
}

// Other failures than Unsupported are those of arithmetic, such as a constant that overflows.
void mark_unknown(SourceLoop& loop, const std::runtime_error& failure) {
  const auto* refusal = dynamic_cast<const Unsupported*>(&failure);
  loop.unknown = refusal != nullptr ? refusal->unknown : says::unreadable_loop({}, failure.what());
  loop.unknown->place = loop.position;
}

class Extractor {
 public:
  Extractor(llvm::Function& function, llvm::LoopInfo& loops, llvm::DominatorTree& dominators,
            llvm::ScalarEvolution& evolution,
            const std::function<bool(const llvm::DILocation*)>& listed_elsewhere, bool pairs_pointers)
      : function_(function),
        loops_(loops),
        dominators_(dominators),
        evolution_(evolution),
        listed_elsewhere_(listed_elsewhere),
        places_(function),
        symbols_(kernel_, places_,
                 pairs_pointers ? pointer_ranges(loops, evolution, places_) : PointerRanges()),
        translator_(loops, dominators, evolution, places_, symbols_),
        addresses_(translator_, symbols_, numbers_),
        guards_(kernel_, translator_, addresses_, loops),
        variables_(kernel_, function, loops, dominators, evolution, places_, numbers_) {}

  Kernel run() {
    for (auto& argument : function_.args()) {
      const ValueType type = type_of(argument.getType());
      kernel_.parameters.push_back(
          argument.hasByValAttr()
              ? ValueType{ValueType::Kind::other, type_of(argument.getParamByValType()).bytes}
              : type);
      (void)symbols_.value_in({&argument, {}}, type);
    }
    kernel_.result = type_of(function_.getReturnType());
    visit_within(nullptr, llvm::ReversePostOrderTraversal<llvm::Function*>(&function_));
    variables_.finish();
    find_compound_conditions(kernel_);
    symbols_.settle_sizes();
    add_obtained(kernel_, symbols_, function_, loops_, places_);
    return std::move(kernel_);
  }

 private:
  [[nodiscard]] ValueType type_of(llvm::Type* type) const {
    return value_type(type, function_.getDataLayout());
  }

  [[nodiscard]] bool is_left_out(const llvm::Loop& loop) const {
    if (listed_elsewhere_(loop_location(loop))) return true;
    return !loop.isInnermost() && llvm::all_of(loop, [&](const auto* inner) { return is_left_out(*inner); });
  }

  // Reverse post-order alone may put what follows a loop before that loop's body.
  void visit_within(const llvm::Loop* loop, const llvm::ReversePostOrderTraversal<llvm::Function*>& blocks) {
    for (auto* block : blocks) {
      const llvm::Loop* holder = loops_.getLoopFor(block);
      if (holder == loop) {
        visit(*block);
      } else if (holder != nullptr && holder->getHeader() == block && holder->getParentLoop() == loop) {
        visit_within(holder, blocks);
      }
    }
  }

  void visit(llvm::BasicBlock& block) {
    const llvm::Loop* loop = loops_.getLoopFor(&block);
    try {
      if (loop != nullptr && loop->getHeader() == &block) enter(*loop);
      if (loop != nullptr && !numbers_.contains(loop)) return variables_.pass_over(*loop);
      for (auto& instruction : block) {
        visit(instruction, loop);
        variables_.visit(instruction);
      }
    } catch (const std::runtime_error& error) {
      if (!numbers_.contains(loop)) throw;
      mark_unknown(kernel_.loops[numbers_[loop]], error);
    }
  }

  int add_loop(SourceLoop loop, const llvm::Loop* parent, llvm::BasicBlock* entry) {
    const int number = static_cast<int>(kernel_.loops.size());
    loop.order = ++order_;
    loop.guard = guards_.of(entry);
    if (parent != nullptr) {
      loop.parent = numbers_.at(parent);
      loop.depth = kernel_.loops[loop.parent].depth + 1;
      kernel_.loops[loop.parent].inner_loops.push_back(number);
    }
    kernel_.loops.push_back(std::move(loop));
    return number;
  }

  [[nodiscard]] bool never_runs(llvm::BasicBlock* block) {
    return normalised(translator_.reach(block)).constant() == 0;
  }

  void enter(const llvm::Loop& loop) {
    const llvm::Loop* parent = loop.getParentLoop();
    llvm::BasicBlock* entry = loop.getLoopPredecessor();
    if (parent != nullptr && !numbers_.contains(parent)) return;
    if (is_left_out(loop)) return kernel_.left_out.push_back(located(loop));
    if (entry == nullptr) throw Unsupported(says::computed_goto({}));
    if (never_runs(entry)) return;
    const int number = numbers_[&loop] = add_loop(located(loop), parent, entry);
    redundancy_.try_emplace(&loop, translator_, loop);
    if (kernel_.loops[number].depth >= deepest_nest) {
      numbers_.erase(&loop);
      kernel_.loops[number].unknown = says::nest_too_deep(kernel_.loops[number].position, deepest_nest);
      return;
    }
    const LoopCount count = translator_.count(&loop);
    if (count.back_edges)
      kernel_.loops[number].trips = addresses_.finished(*count.back_edges + (count.tests_last ? 1 : 0));
    kernel_.loops[number].exits_early = count.exits_early;
    find_carried_variables(loop, translator_, evolution_, kernel_.loops[number]);
    find_carried_places(loop, places_, dominators_, kernel_.loops[number]);
    if (count.row_length && !count.back_edges) add_row_tables(number, *count.row_length);
  }

  // Rows of equal length follow from start[i + 1] - start[i], from end[i] - begin[i], and from length[i].
  void add_row_tables(int loop, const Expression& trips) {
    std::map<int, std::vector<std::int64_t>> factors;  // By array.
    std::map<int, int> slot_bytes;
    Expression length = Expression::size(RowTable::row_length);
    for (const Term& term : terms_of(trips)) {
      if (term.factors.empty()) length = length - term.coefficient;
      const auto number =
          term.factors.size() == 1 ? leaf_number(term.factors.front(), Leaf::datum) : std::nullopt;
      const auto& address = number ? translator_.datum(*number).loaded_from : std::nullopt;
      const auto slot = address ? split_address(*address) : std::nullopt;
      if (!slot) continue;
      factors[slot->array].push_back(term.coefficient);
      slot_bytes[slot->array] = translator_.datum(*number).bytes;
    }
    for (const auto& [array, own] : factors) {
      const bool starts = own.size() > 1;
      kernel_.tables.push_back({.array = array,
                                .slot_bytes = slot_bytes[array],
                                .first = starts || own.front() < 0 ? 1
                                         : factors.size() > 1      ? length + 1
                                                                   : length,
                                .step = starts ? length : 0,
                                .row_loop = loop});
    }
  }

  void visit(llvm::Instruction& instruction, const llvm::Loop* loop) {
    if (piece_of(&instruction) || (llvm::isa<llvm::LoadInst>(instruction) && places_.holding(&instruction))) {
      (void)translator_.value(&instruction, loop);  // Enters the input.
      return;
    }
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call != nullptr && visit_call(*call, loop))
      return;
    if (loop == nullptr) return;
    const int number = numbers_.at(loop);
    if (llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
      add_access(number, instruction, pointer, type_of(llvm::getLoadStoreType(&instruction)),
                 llvm::isa<llvm::StoreInst>(instruction));
    } else if (auto* atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
      add_access(number, instruction, atomic->getPointerOperand(), type_of(atomic->getType()), true);
    } else if (!llvm::isa<llvm::CallInst>(instruction) && operations_of(instruction).total() == 0) {
      return;
    }
    const Operations operations = operations_of(instruction);
    const int guard = guards_.of(instruction.getParent());
    kernel_.loops[number].steps.push_back(
        {chain_of(instruction.getDebugLoc().get()), guard, operations,
         operations.total() > 0 && redundancy_.at(loop).is_essential(instruction)});
  }

  // True if nothing more is to be recorded for it.
  bool visit_call(llvm::CallInst& call, const llvm::Loop* loop) {
    if (call.isInlineAsm()) return true;
    if (const auto mark = offload_mark(call)) {
      if (!listed_elsewhere_(call.getDebugLoc().get())) visit_mark(*mark, call, loop);
      return true;
    }
    if (auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
      visit_copy(*copy, loop);
      return true;
    }
    const auto name = call.getCalledOperand()->getName();
    if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call)) {
      if (loop != nullptr && !call.doesNotAccessMemory() &&
          (name.starts_with("llvm.masked") || call.getCalledFunction()->isTargetIntrinsic())) {
        throw Unsupported(says::memory_intrinsic({}, name.str()));
      }
      return !intrinsic->getType()->isFPOrFPVectorTy();
    }
    if (listed_elsewhere_(call.getDebugLoc().get()) || takes_no_time(name) || never_runs(call.getParent()))
      return loop == nullptr;
    const std::string readable =
        name.empty() ? "a function pointer" : llvm::StringRef(llvm::demangle(name)).split('(').first.str();
    if (is_array_intrinsic(name)) {
      SourceLoop hidden = located(call);
      hidden.unknown = says::fortran_library(hidden.position, readable);
      add_loop(std::move(hidden), loop, call.getParent());
      return true;
    }
    if (operations_of(call).total() > 0) return false;
    if (loop != nullptr) add_once(kernel_.loops[numbers_.at(loop)].calls, readable);
    return false;
  }

  void visit_mark(const OffloadMark& mark, llvm::CallInst& call, const llvm::Loop* loop) try {
    const InlineChain context = chain_of(call.getDebugLoc().getInlinedAt());
    auto& visits = kernel_.directive_visits;
    if (mark.value == nullptr) {
      visits.push_back({mark.directive, context, mark.is_exact, loop == nullptr ? -1 : numbers_.at(loop)});
      visits.back().guard = guards_.routes_to(call.getParent());
      return;
    }
    const auto latest = std::find_if(visits.rbegin(), visits.rend(), [&](const DirectiveVisit& each) {
      return each.directive == mark.directive && each.context == context;
    });
    if (latest == visits.rend()) return;
    const Expression value = translator_.value(mark.value, loop);
    if (const auto address = split_address(value)) {
      latest->arrays[mark.name] = address->array;
    } else if (mark.value->getType()->isIntegerTy()) {
      latest->sizes[mark.name] = addresses_.finished(value);
    }
  } catch (const std::runtime_error&) {
    return;  // The loops are still known, and the visit does without.
  }

  void visit_copy(llvm::MemIntrinsic& copy, const llvm::Loop* loop) {
    constexpr ValueType word{ValueType::Kind::integer, 8};
    auto* transfer = llvm::dyn_cast<llvm::MemTransferInst>(&copy);
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
    const bool is_small = constant != nullptr && constant->getSExtValue() <= largest_object_copy;
    if (is_small && loop == nullptr) return;
    if (listed_elsewhere_(copy.getDebugLoc().get()) || never_runs(copy.getParent())) return;
    int number = loop == nullptr ? -1 : numbers_.at(loop);
    ValueType type = word;
    Expression along;
    if (is_small) {
      type.bytes = static_cast<int>(constant->getSExtValue());
    } else {
      SourceLoop inner = located(copy);
      inner.library_call = transfer != nullptr ? "memcpy" : "memset";
      const Expression words =
          normalised((translator_.value(copy.getLength(), loop) + word.bytes - 1) / word.bytes);
      if (!depends_on_data(words)) inner.trips = addresses_.finished(words);
      number = add_loop(std::move(inner), loop, copy.getParent());
      along = Expression::counter(kernel_.loops[number].depth) * word.bytes;
    }
    // Temporary descriptors and objects live in registers in the real code.
    const auto add = [&](llvm::Value* pointer, bool stores) {
      if (!is_small || !places_.at(pointer)) add_access(number, copy, pointer, type, stores, along);
    };
    if (transfer != nullptr) add(transfer->getRawSource(), false);
    add(copy.getRawDest(), true);
  }

  void add_access(int number, llvm::Instruction& instruction, llvm::Value* pointer, ValueType type,
                  bool stores, const Expression& along = 0) {
    const llvm::Loop* scope = loops_.getLoopFor(instruction.getParent());
    const bool own_loop = !kernel_.loops[number].library_call.empty();
    for (auto& [access, when, packer] :
         addresses_.ways(pointer, scope, kernel_.loops[number].depth + 1, along)) {
      access.type = type;
      access.stores = stores;
      access.accumulates = is_accumulating_store(instruction, scope);
      access.non_temporal = instruction.hasMetadata(llvm::LLVMContext::MD_nontemporal) && stores;
      access.guard = own_loop ? 0 : guards_.of(instruction.getParent(), when);
      if (packer != nullptr && packer->block != nullptr) access.packing->guard = guards_.of(packer->block);
      access.order = ++order_;
      access.position = user_position(instruction.getDebugLoc().get());
      ValueType& element = kernel_.arrays[access.array].element;
      if (llvm::getLoadStorePointerOperand(&instruction) != nullptr &&
          element.kind != ValueType::Kind::real) {
        element = type_of(llvm::getLoadStoreType(&instruction)->getScalarType());
      } else if (element.bytes == 0) {
        element = type;
      }
      kernel_.loops[number].accesses.push_back(std::move(access));
    }
    if (kernel_.loops[number].accesses.size() > most_accesses)
      throw Unsupported(says::too_many_accesses({}, most_accesses));
  }

  llvm::Function& function_;
  llvm::LoopInfo& loops_;
  llvm::DominatorTree& dominators_;
  llvm::ScalarEvolution& evolution_;
  const std::function<bool(const llvm::DILocation*)>& listed_elsewhere_;
  Kernel kernel_;
  Places places_;
  Symbols symbols_;
  Translator translator_;
  std::map<const llvm::Loop*, int> numbers_;
  Addresses addresses_;
  Guards guards_;
  VariableFinder variables_;
  std::map<const llvm::Loop*, Redundancy> redundancy_;

  int order_ = 0;
};

Kernel refused(const llvm::Function& function, const std::runtime_error& failure) {
  const auto* program = function.getSubprogram();
  SourceLoop loop{.position = {std::filesystem::path(program->getFilename().str()).filename(),
                               static_cast<int>(program->getLine())}};
  mark_unknown(loop, failure);
  return {.loops = {loop}, .guards = {Guard{Route{}}}};
}

}  // namespace

Kernel extract_kernel(llvm::Function& function,
                      const std::function<bool(const llvm::DILocation*)>& listed_elsewhere,
                      bool pairs_pointers) {
  llvm::Function& copy = flattened(function);
  Kernel kernel;
  {
    llvm::DominatorTree dominators(copy);
    llvm::LoopInfo loops(dominators);
    llvm::AssumptionCache assumptions(copy);
    for (auto* loop : std::vector<llvm::Loop*>(loops.begin(), loops.end())) {
      llvm::simplifyLoop(loop, &dominators, &loops, nullptr, &assumptions, nullptr, false);
    }
    const llvm::TargetLibraryInfoImpl library(function.getParent()->getTargetTriple());
    llvm::TargetLibraryInfo known_functions(library);
    llvm::ScalarEvolution evolution(copy, known_functions, assumptions, dominators, loops);
    try {
      llvm::ReversePostOrderTraversal<const llvm::Function*> blocks(&copy);
      if (llvm::containsIrreducibleCFG<const llvm::BasicBlock*>(blocks, loops))
        throw Unsupported(says::goto_into_loop({}));
      kernel = Extractor(copy, loops, dominators, evolution, listed_elsewhere, pairs_pointers).run();
    } catch (const std::runtime_error& error) {
      kernel = refused(function, error);
    }
  }
  copy.eraseFromParent();
  kernel.symbol = function.getName().str();
  kernel.is_static = function.hasLocalLinkage();
  kernel.exported = function.hasExternalLinkage() || function.hasWeakODRLinkage();
  return kernel;
}

}  // namespace cyclecast
