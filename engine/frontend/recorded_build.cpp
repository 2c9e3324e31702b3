#include "engine/frontend/recorded_build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <numeric>

#include "engine/frontend/stored_code.hpp"
#include "engine/frontend/toolchain/drivers.hpp"
#include "engine/frontend/toolchain/module_store.hpp"
#include "engine/frontend/workload/diagnostics.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// By source: whether estimates will do for its functions. A large program's parsers, reports and drivers take
// as long to compile as its kernels. The choice holds for any size, so that stored code serves them all.
std::vector<bool> minor_sources(const RecordedProgram& recorded) {
  constexpr std::size_t fewest_sources = 8;
  constexpr double minor_share = 0.003;
  std::vector<bool> minor(recorded.sources.size());
  if (minor.size() < fewest_sources) return minor;
  std::vector<double> most(minor.size());
  // A large problem runs on many cores, where serial work weighs that much more.
  for (const auto& [growth, cores] : {std::pair(1.0, 1.0), {100.0, 100.0}}) {
    GivenSizes labels = recorded.run.labels;
    for (auto& label : labels) label.second *= growth;
    std::vector<double> by_source(minor.size());
    const std::vector<double> shares = shares_of_work(recorded.run, labels);
    for (std::size_t call = 0; call < shares.size(); ++call)
      by_source[recorded.functions[recorded.program.calls[call].function].source] += cores * shares[call];
    std::ranges::transform(most, by_source, most.begin(), std::ranges::max);
  }
  std::vector<std::size_t> order(minor.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t source) { return most[source]; });
  for (double sum = 0; const std::size_t source : order) {
    sum += most[source];
    minor[source] = sum <= minor_share;
  }
  return minor;
}

// One loop of unknown length, which the recorded operations will be charged to.
Function uncompiled(const RecordedProgram& recorded, int function) {
  const std::string& name = std::ranges::find(recorded.program.calls, function, &Call::function)->name;
  const Position place{recorded.sources[recorded.functions[function].source].file.filename()};
  Kernel kernel{
      .name = name, .loops = {{.position = place, .unknown = says::minor_source(place)}}, .guards = {{{}}}};
  return {.name = name, .body = NestedLoops{std::move(kernel), says::minor_source(place), {0}}};
}

// By source, and then by symbol. A minor source has none.
std::vector<std::vector<CompiledFunction>> compiled_sources(const RecordedProgram& recorded,
                                                            const Request& request, const Target& target) {
  const std::vector<RecordedSource>& sources = recorded.sources;
  const std::vector<BuildOptions> options = options_of_sources(recorded, request);
  const std::vector<bool> minor = minor_sources(recorded);
  std::vector<std::vector<CompiledFunction>> compiled(sources.size());
  std::mutex reporting;
  double done = 0;
  const auto report = [&](double more) {
    const std::scoped_lock lock(reporting);
    done += more;
    if (request.progress)
      request.progress(done / static_cast<double>(sources.size()), "compiling for " + target.cpu);
  };
  report(0);
  for_each_in_parallel(sources.size(), [&](std::size_t index) {
    const RecordedSource& source = sources[index];
    try {
      if (!source.symbols.empty() && !minor[index])
        compiled[index] = compile_own_code(source.file, source.symbols, options[index], target);
    } catch (const InputError& error) {
      throw error.at(source.place);
    }
    report(1);
  });
  return compiled;
}

// All that decides the code.
std::string store_key(const RecordedProgram& recorded, const Request& request, const Target& target) {
  std::vector<std::string> parts = request.build.flags;
  if (!parts.empty()) parts.push_back(std::filesystem::current_path());
  toolchain::append(parts, {recorded.fingerprint, request.build.compiler, target.triple(), target.cpu,
                            target.gcc_cpu, std::to_string(target.vector_bits)});
  const GivenSizes labels = labels_under(recorded.run, request.labels);
  for (const RecordedSource& source : recorded.sources) {
    toolchain::append(parts, {source.folder, source.compiler});
    toolchain::append(parts, flags_under(recorded, source, labels));
  }
  for (const auto& [source, symbol] : recorded.functions)
    parts.push_back(fmt::format("{} {}", source, recorded.sources[source].symbols[symbol]));
  for (const bool minor : minor_sources(recorded)) parts.emplace_back(minor ? "minor" : "");
  return joined(parts, "\n");
}

// Fills `artefacts` too.
StoredCode compiled_code(const RecordedProgram& recorded, const Request& request, const Target& target,
                         std::vector<Artefact>& artefacts) {
  auto by_source = compiled_sources(recorded, request, target);
  std::vector<CompiledFunction> called;
  StoredCode code;
  for (const auto& [source, symbol] : recorded.functions) {
    if (by_source[source].empty()) {
      called.push_back({uncompiled(recorded, static_cast<int>(called.size()))});
      continue;
    }
    const Compiler& compiler =
        *called.emplace_back(std::move(by_source[source][symbol])).artefact.unit->compiler;
    add_once(code.compilers, compiler.program());
    add_once(code.compilers, toolchain::llvm_compiler(compiler.language()));
  }
  Build build = assembled(request, target, {}, std::move(called));
  artefacts = std::move(build.artefacts);
  code.functions = build.program->functions;
  code.commands = build.program->commands;
  return code;
}

bool starts_threads(const Function& function) {
  const auto& nests = std::get<NestedLoops>(function.body);
  return nests.threaded && nests.kernel.has_directives;
}

}  // namespace

std::vector<BuildOptions> options_of_sources(const RecordedProgram& recorded, const Request& request) {
  BuildOptions shared = request.build;
  shared.modules = std::make_shared<ModuleStore>();
  const GivenSizes labels = labels_under(recorded.run, request.labels);
  std::vector<std::filesystem::path> folders;
  for (const RecordedSource& source : recorded.sources) add_once(folders, source.file.parent_path());
  std::vector<BuildOptions> options;
  for (const RecordedSource& source : recorded.sources) {
    options.emplace_back(shared).recorded = {
        request.input, true, source.folder, source.compiler, flags_under(recorded, source, labels), folders};
  }
  return options;
}

Build build_recording(const Request& request, const Target& target) {
  RecordedProgram recorded = read_recording(request.input, request.function);
  const std::string key = store_key(recorded, request, target);
  std::vector<Artefact> artefacts;
  auto code = request.asks_compilers ? std::nullopt : stored_code(key);
  if (!code) store_code(key, code.emplace(compiled_code(recorded, request, target, artefacts)));

  Program& program = recorded.program;
  program.functions = std::move(code->functions);
  program.commands = std::move(code->commands);
  // A whole program runs as it was built, so there is no what-if for loops without directives.
  for (Call& call : program.calls) call.serial = !starts_threads(program.functions[call.function]);
  const GivenSizes labels = labels_under(recorded.run, request.labels);
  for (const auto& macro : recorded.macros) {
    for (const std::string& name : macro.second.names()) recorded.run.compiled_for[name] = labels.at(name);
  }
  program.run = std::make_shared<const WholeRun>(std::move(recorded.run));
  Build build = assembled(request, target, std::move(program), {});
  build.artefacts = std::move(artefacts);
  for (const RecordedFunction& function : recorded.functions)
    build.sources.push_back(recorded.sources[function.source].file);
  return build;
}

}  // namespace cyclecast
