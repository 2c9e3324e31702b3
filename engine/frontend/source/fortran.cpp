#include "engine/frontend/source/fortran.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <set>

#include "engine/frontend/source/extraction.hpp"
#include "engine/frontend/source/fortran_runtime.hpp"
#include "engine/frontend/source/fortran_temporaries.hpp"
#include "engine/frontend/source/gfortran_inputs.hpp"

namespace cyclecast {
namespace {

int static_chain_of(const llvm::Function& function) {
  const auto* chain = llvm::find_if(function.args(), [](const auto& each) { return each.hasNestAttr(); });
  return chain == function.arg_end() ? -1 : static_cast<int>(chain->getArgNo());
}

// flang gives only contained procedures internal linkage.
llvm::Function* host_of(llvm::Function& function, std::set<const llvm::Function*>& seen) {
  if (!function.hasLocalLinkage()) return &function;
  if (!seen.insert(&function).second) return nullptr;
  for (llvm::User* user : function.users()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (llvm::Function* host = call == nullptr ? nullptr : host_of(*call->getFunction(), seen)) return host;
  }
  return nullptr;
}

bool is_size(const Input& input, const Kernel& kernel) {
  return input.type.kind == ValueType::Kind::integer &&
         std::ranges::count(kernel.sizes, input.name, &Size::name) > 0;
}

// A lower bound that cancels out of the source's addresses is no size, but machine code may still read it.
void settle_lower_bounds(Kernel& kernel) {
  for (Input& input : kernel.inputs) {
    const bool is_lower_bound = llvm::StringRef(input.name).rtrim("0123456789").ends_with(".lower");
    if (is_lower_bound && !is_size(input, kernel)) input.value = 1;
  }
}

}  // namespace

FortranReader::FortranReader(llvm::Module& module, const GfortranFacts* gfortran)
    : gfortran_(gfortran), is_fortran_(llvm::any_of(module.debug_compile_units(), [](const auto* unit) {
        return unit->getProducer().contains("flang");
      })) {
  if (!is_fortran_) return;
  spell_out_fortran_runtime(module, gfortran == nullptr);
  if (gfortran == nullptr) return;
  std::optional<std::vector<Position>> temporaries;
  drop_temporaries(module, [&]() -> const std::vector<Position>& {
    return temporaries ? *temporaries : temporaries.emplace(gfortran->temporaries());
  });
}

llvm::Function* FortranReader::needed_host(llvm::Function& function) const {
  if (!is_fortran_ || !function.hasLocalLinkage()) return nullptr;
  const Kernel kernel = extract_kernel(function, [](const llvm::DILocation*) { return false; });
  const int chain = static_chain_of(function);
  // flang's chain holds a copy of an array's bounds, which nothing names. gfortran's is not described at all,
  // and also holds what flang makes a global of the main program.
  const bool needs_host = std::ranges::any_of(kernel.inputs, [&](const Input& input) {
    const bool in_chain = chain >= 0 && input.home.argument == chain;
    if (gfortran_ == nullptr) return in_chain && input.home.offsets.size() == 1 && is_size(input, kernel);
    return (in_chain || input.home.global.starts_with("_QFE")) &&
           (input.array >= 0 || is_size(input, kernel));
  });
  std::set<const llvm::Function*> seen;
  return needs_host ? host_of(function, seen) : nullptr;
}

void FortranReader::place_inputs(Kernel& kernel, llvm::Function& function) {
  if (!is_fortran_) return;
  kernel.static_chain = static_chain_of(function);
  settle_lower_bounds(kernel);
  if (gfortran_ == nullptr) return;
  move_inputs_for_gfortran(kernel, function, [&]() -> const RecordLayouts& {
    return layouts_ ? *layouts_ : layouts_.emplace(gfortran_->layouts());
  });
}

}  // namespace cyclecast
