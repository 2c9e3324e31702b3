#include "engine/frontend/partners.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/frontend/binary/readers.hpp"
#include "engine/frontend/source/linking.hpp"
#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/program/symbol_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_partners = 64;  // Each costs runs of the compilers.

std::set<std::string> callees_without_code(const std::vector<CompiledFunction>& callers) {
  std::set<std::string> callees;
  for (const CompiledFunction& caller : callers) {
    const auto& emitted = std::get<NestedLoops>(caller.function.body).emitted;
    if (!emitted) continue;
    for (const control::Function& function : emitted->skeleton.functions) {
      for (const control::CallSite& site : function.calls) {
        if (site.service == control::Service::opaque) callees.insert(site.callee);
      }
    }
    for (const control::Function& function : emitted->skeleton.functions) callees.erase(function.symbol);
  }
  return callees;
}

// By its text, which only spares the compiling of sources that cannot.
bool may_define_any(const std::filesystem::path& source, const std::set<std::string>& symbols) {
  const auto language = language_by_ending(source);
  if (std::error_code ignored;
      !language || language == Language::assembly || !is_regular_file(source, ignored))
    return false;
  const std::string text = lower_case(read_text(source));
  return std::ranges::any_of(symbols, [&](const std::string& symbol) {
    const std::string name = lower_case(callee_source_name(symbol));
    if (!mentions(text, name)) return false;
    const std::string head =
        language == Language::fortran
            ? fmt::format("(subroutine|function)[[:space:]]+{}", llvm::Regex::escape(name))
            : fmt::format("[[:space:]:*&]{}[[:space:]]*\\([^;{{}}]*\\)[^;{{}}()]*\\{{",
                          llvm::Regex::escape(name));
    return llvm::Regex(head).match(text);
  });
}

}  // namespace

Partners::Partner Partners::compiled(const std::filesystem::path& source, const BuildOptions& options,
                                     const Target& target) {
  try {
    auto unit = std::make_shared<Unit>();
    const Compiler& compiler = unit->compiler.emplace(source, options, target, unit->scratch.path());
    unit->object = compiler.object();
    Partner partner{source, unit, {}, compiler.serial_ir(), compiler.openmp_ir()};
    for (const MachineLoop& loop : read_object(unit->object, target).loops) {
      if (loop.is_function) partner.symbols.push_back(loop.symbol);
    }
    return partner;
  } catch (const InputError&) {
    return {source};
  }
}

bool Partners::add_for(const std::vector<CompiledFunction>& callers, const BuildOptions& options,
                       const Target& target) {
  const std::set<std::string> wanted = callees_without_code(callers);
  if (wanted.empty()) return false;
  const auto command = toolchain::recorded_command(callers.front().artefact.unit->compiler->source(),
                                                   options.compile_commands);
  if (!command) return false;
  const std::size_t known = candidates_.size();
  for (const auto& source : command->other_sources) {
    if (candidates_.size() < most_partners &&
        std::ranges::count(candidates_, source, &Partner::source) == 0 && may_define_any(source, wanted))
      candidates_.push_back({source});
  }
  for_each_in_parallel(candidates_.size() - known, [&](std::size_t i) {
    candidates_[known + i] = compiled(candidates_[known + i].source, options, target);
  });
  bool added = false;
  for (const std::string& symbol : wanted) {
    const auto defines = [&](const Partner& partner) {
      return std::ranges::count(partner.symbols, symbol) > 0;
    };
    if (std::ranges::count_if(candidates_, defines) != 1) continue;
    added |= !std::exchange(std::ranges::find_if(candidates_, defines)->linked, true);
  }
  return added;
}

std::filesystem::path Partners::object(const std::filesystem::path& own, const Compiler& compiler,
                                       const Target& target) const {
  if (std::ranges::none_of(candidates_, &Partner::linked)) return own;
  const auto linked = own.parent_path() / "linked.o";
  // Two programs of one build may each have their main.
  Command command{{toolchain::llvm_compiler(Language::c), "--target=" + target.triple(), "-r", "-nostdlib",
                   "-Wl,--allow-multiple-definition", "-o", linked, own}};
  for (const Partner& partner : candidates_) {
    if (partner.linked) command.arguments.push_back(partner.unit->object);
  }
  if (const Outcome outcome = run(command); !outcome.succeeded()) {
    throw InputError(Phrase::of("{0}: it does not link with its callees; pass <compile-commands none>\n{1}",
                                compiler.source().string(), outcome.errors));
  }
  return linked;
}

std::filesystem::path Partners::serial_ir(const std::filesystem::path& own) const {
  std::vector files{own};
  for (const Partner& partner : candidates_) {
    if (partner.linked) files.push_back(partner.serial_ir);
  }
  return linked_ir(files);
}

std::vector<OffloadDirective> Partners::offloads(std::vector<OffloadDirective> own) const {
  for (const Partner& partner : candidates_) {
    if (!partner.linked) continue;
    const std::vector<OffloadDirective> known = own;
    for (const OffloadDirective& directive : partner.unit->compiler->offloads()) {
      if (std::ranges::count(known, directive.file, &OffloadDirective::file) == 0) own.push_back(directive);
    }
  }
  return own;
}

std::optional<std::filesystem::path> Partners::openmp_ir(std::optional<std::filesystem::path> own) const {
  std::vector<std::filesystem::path> files;
  if (own) files.push_back(*own);
  for (const Partner& partner : candidates_) {
    if (partner.linked && partner.openmp_ir) files.push_back(*partner.openmp_ir);
  }
  return files.empty() ? std::nullopt : std::optional(linked_ir(files));
}

}  // namespace cyclecast
