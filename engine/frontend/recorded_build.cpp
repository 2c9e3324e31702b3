#include "engine/frontend/recorded_build.hpp"

#include <algorithm>
#include <mutex>

#include "engine/frontend/toolchain/module_store.hpp"
#include "engine/frontend/workload/recording.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

BuildOptions options_of_unit(const RecordedSource& source, const Request& request,
                             const std::shared_ptr<ModuleStore>& modules) {
  BuildOptions options = request.build;
  options.modules = modules;
  options.recorded = {request.input, true, source.folder, source.compiler, source.flags};
  return options;
}

// By source, and then by symbol.
std::vector<std::vector<CompiledFunction>> compiled_sources(const std::vector<RecordedSource>& sources,
                                                            const Request& request, const Target& target) {
  std::vector<std::vector<CompiledFunction>> compiled(sources.size());
  const auto modules = std::make_shared<ModuleStore>();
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
      if (!source.symbols.empty())
        compiled[index] =
            compile_own_code(source.file, source.symbols, options_of_unit(source, request, modules), target);
    } catch (const InputError& error) {
      throw error.at(source.place);
    }
    report(1);
  });
  return compiled;
}

bool starts_threads(const Function& function) {
  const auto& nests = std::get<NestedLoops>(function.body);
  return nests.threaded && nests.kernel.has_directives;
}

}  // namespace

Build build_recording(const Request& request, const Target& target) {
  RecordedProgram recorded = read_recording(request.input, request.function);
  auto by_source = compiled_sources(recorded.sources, request, target);
  std::vector<CompiledFunction> called;
  called.reserve(recorded.functions.size());
  for (const auto& [source, symbol] : recorded.functions)
    called.push_back(std::move(by_source[source][symbol]));
  // A whole program runs as it was built, so there is no what-if for loops without directives.
  for (Call& call : recorded.program.calls) call.serial = !starts_threads(called[call.function].function);
  recorded.program.run = std::make_shared<const WholeRun>(std::move(recorded.run));
  return assembled(request, target, std::move(recorded.program), std::move(called));
}

}  // namespace cyclecast
