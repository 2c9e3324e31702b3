#include "engine/frontend/unit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

#include "engine/frontend/binary/readers.hpp"
#include "engine/frontend/binary/record_layouts.hpp"
#include "engine/frontend/fortran_code.hpp"
#include "engine/frontend/matching/matching.hpp"
#include "engine/frontend/partners.hpp"
#include "engine/frontend/source/fortran.hpp"
#include "engine/frontend/source/functions.hpp"
#include "engine/frontend/source/openmp.hpp"
#include "engine/frontend/source/own_code.hpp"
#include "engine/frontend/toolchain/keeping.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

using Names = std::vector<std::string>;
using Offloads = std::vector<OffloadDirective>;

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

Function function_of(Kernel kernel, std::shared_ptr<const MachineCode> code, const Compiler& compiler) {
  NestedLoops nests{.emitted = emitted_for(kernel, *code),
                    .listed = innermost_in_source_order(kernel),
                    .threaded = compiler.uses_openmp()};
  Function function{.name = kernel.name, .code = std::move(code), .diagnostics = kernel.diagnostics};
  add_once(function.diagnostics, compiler.assumptions());
  nests.kernel = std::move(kernel);
  function.body = std::move(nests);
  return function;
}

// Directives in a header that the kernel makes no use of say nothing about it.
void add_offloads(Kernel& kernel, const std::filesystem::path& source, const Offloads& offloads) {
  std::set<std::string> files{source.filename()};
  for (const SourceLoop& loop : kernel.loops) files.insert(loop.first.file);
  if (!kernel.directive_visits.empty() ||
      std::ranges::any_of(offloads, [&](const OffloadDirective& each) { return files.contains(each.file); }))
    kernel.offloads = offloads;
}

struct Attempt {
  std::shared_ptr<const Unit> unit;
  std::vector<CompiledFunction> functions;
  Names with_loops;  // Whether asked for or not.

  [[nodiscard]] auto answers(const std::string& name) const {
    return std::ranges::count(functions, name, &CompiledFunction::asked_as);
  }
};

// What the compilers make of a source.
struct Translation {
  std::shared_ptr<const Unit> unit;
  FoundKernels found;
  std::vector<std::shared_ptr<const MachineCode>> code;  // By kernel.
};

// `make_object` and `read_kernels` run side by side. One is given the unit, the other its serial IR.
Translation translated(const std::filesystem::path& source, const BuildOptions& options, const Target& target,
                       const Partners& partners, const auto& make_object, const auto& read_kernels) {
  auto unit = std::make_shared<Unit>();
  const Compiler& compiler = unit->compiler.emplace(source, options, target, unit->scratch.path());
  auto code = std::async(std::launch::async, [&] {
                unit->object = partners.object(make_object(*unit), compiler, target);
                return std::make_shared<const MachineCode>(read_object(unit->object, target));
              }).share();
  auto directives =
      std::async(std::launch::async, [&] { return OpenMpSource(partners.openmp_ir(compiler.openmp_ir())); });
  const GfortranFacts gfortran{[&] {
                                 code.get();
                                 return read_record_layouts(unit->object);
                               },
                               [&] { return compiler.array_temporaries(); }};
  const Offloads offloads = partners.offloads(compiler.offloads());
  Translation result{unit};
  try {
    result.found = read_kernels(partners.serial_ir(compiler.serial_ir()),
                                compiler.is_gcc() ? &gfortran : nullptr, offloads);
  } catch (const InputError&) {
    code.get();  // The user's own compiler has the first word on an error.
    throw;
  }
  FortranCode fortran(compiler, target, code.get());
  const OpenMpSource openmp = directives.get();
  for (Kernel& kernel : result.found.kernels) {
    openmp.add_directives(kernel);
    add_offloads(kernel, source, offloads);
    result.code.push_back(compiler.language() == Language::fortran ? fortran.adopt(kernel) : code.get());
  }
  return result;
}

Attempt attempt(const std::filesystem::path& source, const Names& functions, const BuildOptions& options,
                const Target& target, const Partners& partners, const Names& symbols = {}) {
  auto [unit, found, code] = translated(
      source, options, target, partners,
      [&](const Unit& own) {
        return symbols.empty() ? own.compiler->object()
                               : object_keeping(symbols, *own.compiler, own.scratch.path());
      },
      [&](const std::filesystem::path& ir, const GfortranFacts* gfortran, const Offloads& offloads) {
        return find_kernels(ir, source, functions, gfortran, offloads);
      });
  Attempt result{unit, {}, found.others};
  for (std::size_t i = 0; i < found.kernels.size(); ++i) {
    Kernel& kernel = found.kernels[i];
    const std::string asked = found.answers[i] < 0 ? kernel.name : functions[found.answers[i]];
    const auto kept = std::ranges::find(options.keep, asked);
    const std::string pointer = kept == options.keep.end() ? "" : keep_symbol(kept - options.keep.begin());
    result.functions.push_back(
        {function_of(std::move(kernel), code[i], *unit->compiler), {unit, pointer}, asked});
  }
  return result;
}

bool has_no_loop(const CompiledFunction& compiled) { return compiled.function.kernel()->loops.empty(); }

// Compilers emit nothing for a static or inline function that nothing calls.
Names unused_functions(const Unit& unit, const std::filesystem::path& source) {
  if (unit.compiler->language() == Language::fortran) return {};
  Names names;
  for (const auto& kernel : find_kernels(unit.compiler->serial_ir({"-femit-all-decls"}), source, {}).kernels)
    names.push_back(kernel.name);
  return names;
}

Names worth_keeping(const Attempt& tried, const Names& functions, bool callable) {
  Names names;
  std::ranges::copy_if(functions, std::back_inserter(names),
                       [&](const auto& name) { return tried.answers(name) == 0; });
  for (const auto& [function, artefact, asked_as] : tried.functions) {
    const auto& nests = std::get<NestedLoops>(function.body);
    // A compiler may change how a static function is called.
    const bool lost = !nests.emitted || nests.kernel.is_static;
    if (!nests.kernel.exported && tried.answers(asked_as) == 1 && (lost || callable))
      names.push_back(asked_as);
  }
  return names;
}

// All that may need keeping, if one has no code: a template or a method has no plain name to keep it by.
Names dissolved_symbols(const Attempt& tried) {
  Names symbols;
  bool any_lost = false;
  for (const CompiledFunction& compiled : tried.functions) {
    const auto& nests = std::get<NestedLoops>(compiled.function.body);
    if (!nests.kernel.exported) symbols.push_back(nests.kernel.symbol);
    any_lost |= !nests.emitted;
  }
  return any_lost && tried.unit->compiler->language() != Language::fortran ? symbols : Names();
}

void require_functions(const Attempt& tried, const std::filesystem::path& source, const Names& functions) {
  for (const auto& function : functions) {
    if (tried.answers(function) > 0) continue;
    const Names choices = tried.with_loops.empty() ? unused_functions(*tried.unit, source) : tried.with_loops;
    throw InputError(fmt::format("{}: no function '{}'; {}", source.string(), function,
                                 choices.empty() ? "a template needs its arguments, as in 'axpy<double>'"
                                                 : suggest(function, choices)));
  }
  if (const auto idle = std::ranges::find_if(tried.functions, has_no_loop); idle != tried.functions.end()) {
    throw InputError(
        fmt::format("{}: '{}' has no loop{}", source.string(), idle->asked_as,
                    tried.with_loops.empty() ? "" : "; " + suggest(idle->asked_as, tried.with_loops)));
  }
  if (tried.functions.empty()) {
    throw InputError(
        Phrase::of("{0}: no function with a loop; name a template with its arguments, as in <function {1}>",
                   source.string(), "axpy<double>"));
  }
}

}  // namespace

std::vector<CompiledFunction> compile_functions(const std::filesystem::path& source, const Names& functions,
                                                const BuildOptions& options, const Target& target,
                                                bool callable) {
  Partners partners;
  Attempt tried = attempt(source, functions, options, target, partners);
  while (partners.add_for(tried.functions, options, target))
    tried = attempt(source, functions, options, target, partners);
  BuildOptions keeping = options;
  keeping.keep = functions.empty() && tried.functions.empty() ? unused_functions(*tried.unit, source)
                                                              : worth_keeping(tried, functions, callable);
  if (!keeping.keep.empty() && tried.unit->compiler->language() != Language::fortran) {
    try {
      tried = attempt(source, functions, keeping, target, partners);
    } catch (const InputError&) {
      // A mistyped, private or overloaded name has no address to take; the first attempt says what there is.
      require_functions(tried, source, functions);
    }
  }
  if (const Names symbols = dissolved_symbols(tried); !symbols.empty() && !callable)
    tried = attempt(source, functions, options, target, partners, symbols);
  // Of overloads, those with loops are meant.
  if (functions.size() == 1 && !std::ranges::all_of(tried.functions, has_no_loop))
    std::erase_if(tried.functions, has_no_loop);
  require_functions(tried, source, functions);
  return std::move(tried.functions);
}

std::vector<CompiledFunction> compile_own_code(const std::filesystem::path& source, const Names& symbols,
                                               const BuildOptions& options, const Target& target) {
  auto [unit, found, code] = translated(
      source, options, target, {},
      [&](const Unit& own) { return object_keeping(symbols, *own.compiler, own.scratch.path()); },
      [&](const std::filesystem::path& ir, const GfortranFacts* gfortran, const Offloads& offloads) {
        return FoundKernels{own_kernels(ir, symbols, gfortran, offloads)};
      });
  std::vector<CompiledFunction> functions;
  for (std::size_t i = 0; i < found.kernels.size(); ++i) {
    Kernel& kernel = found.kernels[i];
    if (kernel.loops.empty()) kernel.loops.push_back({.position = {source.filename()}, .trips = 1});
    functions.push_back({function_of(std::move(kernel), code[i], *unit->compiler), {unit}});
  }
  return functions;
}

}  // namespace cyclecast
