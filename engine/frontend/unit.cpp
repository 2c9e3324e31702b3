#include "engine/frontend/unit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "engine/frontend/source/functions.hpp"
#include "engine/frontend/source/openmp.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

using Names = std::vector<std::string>;

std::vector<int> innermost_in_source_order(const Kernel& kernel) {
  std::vector<int> listed;
  for (int index = 0; index < std::ssize(kernel.loops); ++index) {
    if (kernel.loops[index].inner_loops.empty()) listed.push_back(index);
  }
  std::ranges::stable_sort(listed, {}, [&](int index) {
    const SourceLoop& loop = kernel.loops[index];
    InlineChain path(loop.context.rbegin(), loop.context.rend());
    path.push_back(loop.first.line > 0 ? loop.first : loop.position);
    return path;
  });
  return listed;
}

std::shared_ptr<Unit> attempt(const std::filesystem::path& source, const Names& functions,
                              const BuildOptions& options, const Target& target) {
  auto unit = std::make_shared<Unit>();
  const Compiler& compiler = unit->compiler.emplace(source, options, target, unit->scratch.path());
  auto code = std::async(std::launch::async, [&] {
    unit->object = compiler.object();
    return std::make_shared<const MachineCode>(read_object(unit->object, target));
  });
  auto directives = std::async(std::launch::async, [&] {
    const auto ir = compiler.openmp_ir();
    return ir ? read_worksharing(*ir) : std::vector<Worksharing>();
  });
  FoundKernels found;
  try {
    found = find_kernels(compiler.serial_ir(), source, functions);
  } catch (const InputError&) {
    code.get();  // The user's own compiler has the first word on an error.
    throw;
  }
  unit->code = code.get();
  unit->others = found.others;
  const auto worksharing = directives.get();
  for (std::size_t i = 0; i < found.kernels.size(); ++i) {
    Kernel& kernel = found.kernels[i];
    mark_parallel_loops(kernel, worksharing);
    auto matches = match_loops(kernel, *unit->code);
    const std::string asked = found.answers[i] < 0 ? kernel.name : functions[found.answers[i]];
    const auto kept = std::ranges::find(options.keep, asked);
    std::string pointer = kept == options.keep.end() ? "" : keep_symbol(kept - options.keep.begin());
    auto listed = innermost_in_source_order(kernel);
    unit->kernels.push_back(
        {std::move(kernel), std::move(matches), std::move(listed), asked, std::move(pointer)});
  }
  return unit;
}

bool answers(const Unit& unit, const std::string& function) {
  return std::ranges::find(unit.kernels, function, &CompiledKernel::asked_as) != unit.kernels.end();
}

// Compilers emit nothing for a static or inline function that nothing calls.
Names unused_functions(const Unit& unit, const std::filesystem::path& source) {
  if (unit.compiler->language() == Language::fortran) return {};
  Names names;
  for (const auto& kernel : find_kernels(unit.compiler->serial_ir({"-femit-all-decls"}), source, {}).kernels)
    names.push_back(kernel.name);
  return names;
}

Names worth_keeping(const Unit& unit, const Names& functions, bool callable) {
  Names names;
  std::ranges::copy_if(functions, std::back_inserter(names),
                       [&](const auto& name) { return !answers(unit, name); });
  for (const auto& compiled : unit.kernels) {
    const bool lost =
        std::ranges::any_of(compiled.matches, [](const auto& match) { return !match.unsupported.empty(); });
    const bool alone = std::ranges::count(unit.kernels, compiled.asked_as, &CompiledKernel::asked_as) == 1;
    if (!compiled.kernel.exported && alone && (lost || callable)) names.push_back(compiled.asked_as);
  }
  return names;
}

void require_functions(const Unit& unit, const std::filesystem::path& source, const Names& functions) {
  for (const auto& function : functions) {
    if (answers(unit, function)) continue;
    const Names choices = unit.others.empty() ? unused_functions(unit, source) : unit.others;
    throw InputError(fmt::format("{}: no function '{}'; {}", source.string(), function,
                                 choices.empty() ? "a template needs its arguments, as in 'axpy<double>'"
                                                 : suggest(function, choices)));
  }
  for (const auto& compiled : unit.kernels) {
    if (!compiled.kernel.loops.empty()) continue;
    throw InputError(fmt::format("{}: '{}' has no loop{}", source.string(), compiled.asked_as,
                                 unit.others.empty() ? "" : "; " + suggest(compiled.asked_as, unit.others)));
  }
  if (unit.kernels.empty()) {
    throw InputError(
        source.string() +
        ": no function with a loop; name a template with its arguments, as in -f 'axpy<double>'");
  }
}

}  // namespace

std::shared_ptr<const Unit> compile_unit(const std::filesystem::path& source, const Names& functions,
                                         const BuildOptions& options, const Target& target, bool callable) {
  auto unit = attempt(source, functions, options, target);
  BuildOptions keeping = options;
  keeping.keep = functions.empty() && unit->kernels.empty() ? unused_functions(*unit, source)
                                                            : worth_keeping(*unit, functions, callable);
  if (!keeping.keep.empty() && unit->compiler->language() != Language::fortran) {
    try {
      unit = attempt(source, functions, keeping, target);
    } catch (const InputError&) {
      // A mistyped, private or overloaded name has no address to take; the first attempt says what there is.
      require_functions(*unit, source, functions);
    }
  }
  // Of overloads, those with loops are meant.
  const auto is_idle = [](const CompiledKernel& compiled) { return compiled.kernel.loops.empty(); };
  if (functions.size() == 1 && !std::ranges::all_of(unit->kernels, is_idle))
    std::erase_if(unit->kernels, is_idle);
  require_functions(*unit, source, functions);
  return unit;
}

}  // namespace cyclecast
