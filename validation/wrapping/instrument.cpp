#include "validation/wrapping/instrument.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/loop_extent.hpp"
#include "engine/support/files.hpp"
#include "engine/support/text.hpp"
#include "validation/wrapping/call_probes.hpp"
#include "validation/wrapping/entry_probes.hpp"
#include "validation/wrapping/operations.hpp"

namespace cyclecast::wrapping {
namespace {

using Functions = std::vector<llvm::Function*>;

bool calls_directly(const llvm::Use& use) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
  return call != nullptr && call->isCallee(&use);
}

bool is_from_system_header(const llvm::Function& function) {
  return function.getSubprogram() != nullptr && is_system_header(function.getSubprogram()->getFilename());
}

class Instrumenter {
 public:
  Instrumenter(llvm::Module& module, const Survey& survey)
      : module_(module), survey_(survey), sites_(module) {}

  void run(const Note& note) {
    separate_helpers();
    Functions functions, entries;
    for (llvm::Function& function : module_) {
      if (function.isDeclarationForLinker() || function.hasFnAttribute(llvm::Attribute::Naked)) continue;
      functions.push_back(&function);
      if (survey_.entries.contains(function.getName().str())) entries.push_back(&function);
    }
    entries_ = {entries.begin(), entries.end()};
    find_relays(functions);

    std::vector<std::vector<Wanted>> wanted;
    for (llvm::Function* function : entries)
      wanted.push_back(wanted_by(entry_of(*function).kernel, parts_of(*function)));
    for (llvm::Function* function : functions) inline_library_code(*function, survey_);
    count_operations(functions, entries);
    for (auto [function, own] : llvm::zip(entries, wanted))
      depths_[function] = probe_entry(*function, entry_of(*function), std::move(own), watched_, sites_);
    for (llvm::Function* function : functions) probe_body(*function);
    for (llvm::Function* function : functions) probe_team(*function);

    llvm::json::Object headers;
    for (const auto& [header, hash] : note.headers) headers[header] = hash;
    sites_.finish(llvm::json::Object{{"source", note.source},
                                     {"folder", note.folder},
                                     {"compiler", note.compiler},
                                     {"flags", note.flags},
                                     {"hash", note.hash},
                                     {"headers", std::move(headers)}});
  }

 private:
  [[nodiscard]] const Entry& entry_of(const llvm::Function& function) const {
    return survey_.entries.at(function.getName().str());
  }

  // What is part of its callers must not open a call of its own, nor give way to another file's copy, whose
  // probes differ.
  void separate_helpers() {
    Functions all;
    for (llvm::Function& function : module_) all.push_back(&function);
    for (llvm::Function* function : all) {
      const auto entry = survey_.entries.find(function->getName().str());
      if (entry == survey_.entries.end()) {
        if (function->hasLinkOnceODRLinkage() && !function->hasAddressTaken()) make_internal(*function);
      } else if (!entry->second.stands_apart && !function->isInterposable() &&
                 llvm::any_of(function->uses(), calls_directly)) {
        llvm::ValueToValueMapTy mapping;
        llvm::Function* helper = llvm::CloneFunction(function, mapping);
        make_internal(*helper);
        function->replaceUsesWithIf(helper, calls_directly);
      }
    }
  }

  static void make_internal(llvm::Function& function) {
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setComdat(nullptr);
  }

  // The function, and then those of the user's that its own code spreads over, the nearest first.
  [[nodiscard]] Functions parts_of(llvm::Function& function) const {
    Functions parts{&function};
    for (std::size_t next = 0; next < parts.size(); ++next) {
      for (llvm::Instruction& instruction : llvm::instructions(*parts[next])) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (call == nullptr) continue;
        llvm::Function* callee = forked_by(*call) != nullptr ? forked_by(*call) : call->getCalledFunction();
        if (callee != nullptr && !callee->isDeclarationForLinker() && !entries_.contains(callee) &&
            !is_from_system_header(*callee))
          add_once(parts, callee);
      }
    }
    return parts;
  }

  void find_relays(const Functions& functions) {
    for (llvm::Function* function : functions) {
      if (entries_.contains(function) || is_from_system_header(*function)) continue;
      if (llvm::any_of(parts_of(*function),
                       [&](const llvm::Function* part) { return may_call_entry(*part, entries_); }))
        relays_.insert(function);
    }
  }

  void probe_body(llvm::Function& function) {
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    llvm::Instruction* depth = depths_[&function];
    CountedLoops counted(sites_);
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
      const Position place = user_position(loop_location(*loop));
      const auto source = survey_.loops.lower_bound(place);
      if (source == survey_.loops.end() || source->file != place.file) continue;
      // Clang places a shared loop at its directive.
      if (survey_.all_loops.lower_bound(place) == survey_.all_loops.find(*source) &&
          is_static_part(*loop, dominators)) {
        counted.add_shared(*loop, *source);
      } else if (*source == place) {
        counted.site_of(*loop);
      }
    }
    probe_branches(function, loops, survey_, sites_);
    probe_indices(function, survey_, sites_);
    probe_variables(function, loops, watched_);
    const bool makes_calls =
        probe_calls(function, {dominators, loops, entries_, relays_, depth}, counted, sites_);
    if (depth != nullptr && makes_calls) probe_inputs_again(function, loops);
    if (depth != nullptr) probe_exits(function, depth);
    counted.add_probes();
  }

  void probe_team(llvm::Function& function) {
    const bool is_region = llvm::any_of(function.users(), [&](const llvm::User* user) {
      return llvm::isa<llvm::CallBase>(user) && forked_by(*llvm::cast<llvm::CallBase>(user)) == &function;
    });
    if (!is_region) return;
    Builder builder = at_start(function);
    const auto team_size = module_.getOrInsertFunction("omp_get_num_threads", builder.getInt32Ty());
    call_probe(builder, "join_team", {builder.CreateCall(team_size)});
  }

  llvm::Module& module_;
  const Survey& survey_;
  Sites sites_;
  std::set<const llvm::Function*> entries_, relays_;
  std::map<const llvm::Function*, llvm::Instruction*> depths_;
  WatchedVariables watched_;
};

}  // namespace

void instrument(const IrFiles& files, const Note& note, bool keep_debug_information) {
  const Survey survey = survey_of(files.serial);
  llvm::LLVMContext context;
  const auto module = read_module(files.runnable, context);
  Instrumenter(*module, survey).run(note);

  std::string text;
  llvm::raw_string_ostream stream(text);
  bool broken_debug_information = false;
  if (llvm::verifyModule(*module, &stream, &broken_debug_information))
    throw std::logic_error("the probes broke the IR of " + note.source + ": " + text);
  if (!keep_debug_information || broken_debug_information) llvm::StripDebugInfo(*module);
  text.clear();
  llvm::WriteBitcodeToFile(*module, stream);
  write_atomically(files.probed, text);
}

}  // namespace cyclecast::wrapping
