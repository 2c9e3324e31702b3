#include "engine/frontend/build.hpp"

#include <algorithm>

#include "engine/frontend/binary/stream_loops.hpp"
#include "engine/frontend/prebuilt/binary_file.hpp"
#include "engine/frontend/recorded_build.hpp"
#include "engine/frontend/workload/recording.hpp"
#include "engine/frontend/workload/workload.hpp"
#include "engine/program/size_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Only as an input of its own is such a file taken for assembly.
bool is_listing(const std::filesystem::path& input) {
  return is_standard_input(input) || lower_case(input.extension().string()) == ".txt";
}

Build build_assembly(const Request& request, const Target& target) {
  Program program{.functions = read_stream_loops(request.input, request.function, target)};
  for (const Function& function : program.functions) {
    std::string name = function.name;
    if (std::ranges::count(program.calls, name, &Call::name) > 0)
      name += fmt::format(":{}", std::get<StreamLoop>(function.body).position.line);
    program.calls.push_back({name, request.input.string(), static_cast<int>(program.calls.size())});
  }
  return assembled(request, target, std::move(program), {});
}

Build build_binary(const Request& request, const Target& target) {
  Program program{
      .functions = {read_binary(request.input, request.function, !request.labels.empty(), target)}};
  program.calls.push_back({program.functions.front().name, request.input.string()});
  return assembled(request, target, std::move(program), {});
}

Build build_source(const Request& request, const Target& target) {
  const auto wanted = request.function.empty() ? std::vector<std::string>() : std::vector{request.function};
  auto compiled = compile_functions(request.input, wanted, request.build, target, request.callable);
  Program program;
  std::map<std::string, int> namesakes;
  for (const CompiledFunction& each : compiled) {
    std::string name = each.function.name;
    if (const int number = ++namesakes[name]; number > 1) name += fmt::format(" ({})", number);
    program.calls.push_back({name, request.input.string(), static_cast<int>(program.calls.size())});
  }
  return assembled(request, target, std::move(program), std::move(compiled));
}

// The calls of a workload that one run of the compilers serves.
struct Compilation {
  const Callee* first = nullptr;
  std::string place;  // Of the first of them.
  std::vector<std::string> wanted;
  std::vector<CompiledFunction> functions;
  std::map<std::string, int> in_program;  // By the name that was asked for.
};

BuildOptions options_for(const Callee& callee, const Workload& workload, BuildOptions options) {
  if (options.compiler.empty()) options.compiler = workload.compiler;
  if (options.compile_commands.empty())
    options.compile_commands = "none";  // A workload states its own flags.
  options.flags.insert(options.flags.begin(), callee.flags.begin(), callee.flags.end());
  options.flags.insert(options.flags.begin(), workload.flags.begin(), workload.flags.end());
  return options;
}

Build build_workload(const Request& request, const Target& target) {
  Workload workload = read_workload(request.input, request.function);
  std::vector<Call>& calls = workload.program.calls;
  std::vector<Compilation> compilations;
  const auto compilation_of = [&](std::size_t call) -> Compilation& {
    const Callee& callee = workload.callees[call];
    const auto same = std::ranges::find_if(compilations, [&](const Compilation& known) {
      return known.first->source == callee.source && known.first->flags == callee.flags;
    });
    return same != compilations.end() ? *same : compilations.emplace_back(&callee, calls[call].place);
  };
  for (std::size_t i = 0; i < calls.size(); ++i)
    add_once(compilation_of(i).wanted, workload.callees[i].function);
  for_each_in_parallel(compilations.size(), [&](std::size_t i) {
    Compilation& each = compilations[i];
    try {
      each.functions =
          compile_functions(each.first->source, each.wanted,
                            options_for(*each.first, workload, request.build), target, request.callable);
    } catch (const InputError& error) {
      throw error.at(each.place);
    }
  });

  std::vector<CompiledFunction> called;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const std::string& name = workload.callees[i].function;
    Compilation& compilation = compilation_of(i);
    const auto [entry, is_new] = compilation.in_program.try_emplace(name, called.size());
    calls[i].function = entry->second;
    if (!is_new) continue;
    if (std::ranges::count(compilation.functions, name, &CompiledFunction::asked_as) > 1) {
      throw InputError(fmt::format(
          "{}: several functions answer to '{}'; give its template arguments, its class or its symbol",
          calls[i].place, name));
    }
    called.push_back(std::move(*std::ranges::find(compilation.functions, name, &CompiledFunction::asked_as)));
  }
  Build build = assembled(request, target, std::move(workload.program), std::move(called));
  build.setup = workload.setup;
  build.setup_flags = workload.flags;
  return build;
}

bool overrides_caller(const Kernel& kernel, const GivenSizes& sizes) {
  return !kernel.exported && std::ranges::any_of(kernel.sizes, [&](const Size& size) {
    const auto* given = size.from_caller ? given_size(sizes, size, kernel) : nullptr;
    return given != nullptr &&
           size.usual != (size.real ? comparable(given->second) : static_cast<std::int64_t>(given->second));
  });
}

}  // namespace

Build build_program(const Request& request, const Target& target) {
  if (is_binary(request.input)) return build_binary(request, target);
  if (recorded_ranks(request.input)) return build_recording(request, target);
  if (lower_case(request.input.extension().string()) == ".toml") return build_workload(request, target);
  if (is_listing(request.input) || language_of(request.input) == Language::assembly)
    return build_assembly(request, target);
  return build_source(request, target);
}

Build build_program(const Request& request, const Target& target, const GivenSizes& sizes) {
  Request general = request;
  general.labels = sizes;
  Build build = build_program(general, target);
  if (!is_specialised_against(build, sizes)) return build;
  general.callable = true;
  return build_program(general, target);
}

bool is_specialised_against(const Build& build, const GivenSizes& sizes) {
  if (const auto& run = build.program->run)
    return miscompiled_label(*run, labels_under(*run, sizes)).has_value();
  for (std::size_t i = 0; i < build.artefacts.size() && !build.request.callable; ++i) {
    const bool kept = !build.artefacts[i].pointer_symbol.empty();
    if (!kept && overrides_caller(*build.program->functions[i].kernel(), sizes)) return true;
  }
  return false;
}

}  // namespace cyclecast
