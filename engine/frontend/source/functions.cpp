#include "engine/frontend/source/functions.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <set>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/source/extraction.hpp"
#include "engine/frontend/source/fortran.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/offload_marks.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string without_spaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

std::string without_template_arguments(llvm::StringRef name) {
  std::string plain;
  int depth = 0;
  for (const char c : name) {
    if (c == '<' && !name.contains("operator")) ++depth;
    if (depth == 0) plain += c;
    if (c == '>' && depth > 0) --depth;
  }
  return plain;
}

std::string qualified_name(const llvm::DISubprogram& program) {
  std::string name = program.getName().str();
  for (const auto* scope = program.getScope(); scope != nullptr; scope = scope->getScope()) {
    if (llvm::isa<llvm::DINamespace, llvm::DICompositeType, llvm::DIModule>(scope) &&
        !scope->getName().empty()) {
      name = scope->getName().str() + "::" + name;
    }
  }
  return name;
}

bool answers_to(const llvm::Function& function, const std::string& typed) {
  const auto& program = *function.getSubprogram();
  const bool any_case = program.getUnit()->getProducer().contains("flang");
  const auto spelt = [&](const std::string& name) {
    return "::" + without_spaces(any_case ? lower_case(name) : name);
  };
  const std::string full = qualified_name(program);
  return function.getName() == typed || spelt(full).ends_with(spelt(typed)) ||
         spelt(without_template_arguments(full)).ends_with(spelt(typed));
}

bool is_main(const llvm::Function& function) {
  return function.getName() == "main" || function.getName() == "_QQmain";
}

// Lambdas, and templates made for one, mean nothing away from the function that they stand in.
bool belongs_to_its_caller(const llvm::DISubprogram& program) {
  const auto* owner = llvm::dyn_cast_or_null<llvm::DICompositeType>(program.getScope());
  return (owner != nullptr && owner->getName().empty()) || program.getName().contains("(lambda") ||
         program.isArtificial();
}

bool is_called_in_a_loop(llvm::Function& function) {
  return llvm::any_of(function.users(), [](llvm::User* user) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call == nullptr || is_main(*call->getFunction())) return false;
    const llvm::DominatorTree dominators(*call->getFunction());
    return llvm::LoopInfo(dominators).getLoopFor(call->getParent()) != nullptr;
  });
}

class Functions {
 public:
  Functions(llvm::Module& module, const std::filesystem::path& source, const FortranReader& fortran) {
    for (auto& function : module) {
      const auto* program = function.getSubprogram();
      if (program == nullptr || function.isDeclaration() || is_system_header(program->getFilename()))
        continue;
      users_.push_back(&function);
    }
    std::ranges::stable_sort(users_, {},
                             [](const auto* function) { return function->getSubprogram()->getLine(); });
    for (auto* function : users_) {
      const auto& program = *function->getSubprogram();
      if (llvm::sys::path::filename(program.getFilename()) != source.filename().string()) continue;
      const bool is_helper = !function->hasExternalLinkage() && is_called_in_a_loop(*function);
      if (!belongs_to_its_caller(program) && !is_helper && fortran.needed_host(*function) == nullptr)
        independent_.insert(&program);
    }
  }

  [[nodiscard]] const std::vector<llvm::Function*>& of_the_user() const { return users_; }
  [[nodiscard]] bool is_independent(const llvm::DISubprogram* program) const {
    return independent_.contains(program);
  }

  // Its own, or those of callees that are not listed themselves.
  [[nodiscard]] bool has_loops(const llvm::Function& function) {
    const auto [known, added] = has_loops_.try_emplace(&function, false);
    if (!added || function.isDeclaration()) return known->second;
    llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
    llvm::FindFunctionBackedges(function, back_edges);
    return known->second =
               !back_edges.empty() ||
               llvm::any_of(llvm::instructions(function), [&](const auto& instruction) {
                 const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
                 const auto* callee = call == nullptr ? nullptr : call->getCalledFunction();
                 return callee != nullptr && !is_independent(callee->getSubprogram()) && has_loops(*callee);
               });
  }

 private:
  std::vector<llvm::Function*> users_;
  std::set<const llvm::DISubprogram*> independent_;
  std::map<const llvm::Function*, bool> has_loops_;
};

// Plain names, unless that would give two kernels the same one.
void name_kernels(std::vector<Kernel>& kernels, const std::vector<const llvm::DISubprogram*>& programs) {
  const auto plain = [](const llvm::DISubprogram* program) {
    return without_template_arguments(program->getName());
  };
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const bool shared = std::ranges::any_of(programs, [&](const auto* other) {
      return other != programs[i] && plain(other) == plain(programs[i]);
    });
    kernels[i].name = shared ? qualified_name(*programs[i]) : plain(programs[i]);
  }
}

}  // namespace

FoundKernels find_kernels(const std::filesystem::path& serial_ir, const std::filesystem::path& source,
                          const std::vector<std::string>& names, const GfortranFacts* gfortran,
                          const std::vector<OffloadDirective>& offloads) {
  llvm::LLVMContext context;
  const auto module = read_module(serial_ir, context);
  FortranReader fortran(*module, gfortran);
  mark_offloads(*module, offloads);
  Functions functions(*module, source, fortran);
  const auto listed_elsewhere = [&](const llvm::DILocation* location) {
    for (; names.empty() && location != nullptr && location->getInlinedAt() != nullptr;
         location = location->getInlinedAt()) {
      const auto* program = location->getScope()->getSubprogram();
      const auto* callee = module->getFunction(program->getLinkageName().empty() ? program->getName()
                                                                                 : program->getLinkageName());
      if (functions.is_independent(program) && callee != nullptr && functions.has_loops(*callee)) return true;
    }
    return false;
  };

  FoundKernels found;
  std::vector<const llvm::DISubprogram*> programs;
  const auto add = [&](llvm::Function& asked, int answer) {
    llvm::Function* host = answer < 0 ? nullptr : fortran.needed_host(asked);
    llvm::Function& function = host != nullptr ? *host : asked;
    Kernel kernel = extract_kernel(function, listed_elsewhere, true);
    fortran.place_inputs(kernel, function);
    if (host != nullptr) kernel.diagnostics.push_back(says::host_predicted({}, names[answer]));
    if (answer < 0 && kernel.loops.empty()) return;
    found.kernels.push_back(std::move(kernel));
    found.answers.push_back(answer);
    programs.push_back(function.getSubprogram());
  };
  for (auto* function : functions.of_the_user()) {
    for (int n = 0; n < std::ssize(names); ++n) {
      if (answers_to(*function, names[n])) add(*function, n);
    }
    if (belongs_to_its_caller(*function->getSubprogram()) || !functions.has_loops(*function)) continue;
    add_once(found.others, without_template_arguments(function->getSubprogram()->getName()));
    if (names.empty() && functions.is_independent(function->getSubprogram())) add(*function, -1);
  }
  name_kernels(found.kernels, programs);
  return found;
}

}  // namespace cyclecast
