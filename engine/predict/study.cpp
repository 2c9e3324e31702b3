#include "engine/predict/study.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/predict/assembly_plan.hpp"
#include "engine/predict/device.hpp"
#include "engine/predict/size_binder.hpp"
#include "engine/predict/size_limits.hpp"
#include "engine/predict/source_plan.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Calls that one run of the compiler serves.
struct Compilation {
  std::filesystem::path source;
  std::vector<std::string> flags, functions;
  std::string place;  // Of the first of them.
  std::shared_ptr<const Unit> unit;
};

bool overrides_caller(const Kernel& kernel, const Scenario& scenario) {
  return !kernel.exported && std::ranges::any_of(kernel.sizes, [&](const Size& size) {
    const auto* given = size.from_caller ? given_size(scenario.sizes, size, kernel) : nullptr;
    return given != nullptr &&
           size.usual != (size.real ? comparable(given->second) : static_cast<std::int64_t>(given->second));
  });
}

}  // namespace

Study::Study(Request request, const Target& target)
    : request_(std::move(request)),
      is_workload_(lower_case(request_.input.extension().string()) == ".toml"),
      scheduler_(std::make_shared<Scheduler>(target)) {
  if (is_workload_) {
    compile_workload(target);
  } else if (language_of(request_.input) == Language::assembly) {
    assembly_ = std::make_shared<const MachineCode>(read_assembly(request_.input, target));
    (void)chosen_loops(*assembly_, request_);
  } else {
    compile_source(target);
  }
}

Study Study::for_scenario(const Request& request, const Target& target, const Scenario& scenario) {
  Study study(request, target);
  if (!study.is_specialised_against(scenario)) return study;
  Request general = request;
  general.callable = true;
  return {general, target};
}

bool Study::is_specialised_against(const Scenario& scenario) const {
  return !request_.callable && std::ranges::any_of(calls_, [&](const CompiledCall& call) {
    return call.compiled->pointer_symbol.empty() && overrides_caller(call.compiled->kernel, scenario);
  });
}

void Study::compile_source(const Target& target) {
  const auto functions =
      request_.function.empty() ? std::vector<std::string>() : std::vector{request_.function};
  const auto unit = compile_unit(request_.input, functions, request_.build, target, request_.callable);
  for (const auto& compiled : unit->kernels) {
    const std::string& name = compiled.kernel.name;
    const auto namesakes = std::ranges::count(workload_.calls, name, &Call::function);
    workload_.calls.push_back({.name = namesakes == 0 ? name : fmt::format("{} ({})", name, namesakes + 1),
                               .place = request_.input.string(),
                               .source = request_.input,
                               .function = name});
    calls_.push_back({unit, &compiled});
  }
}

void Study::compile_workload(const Target& target) {
  workload_ = read_workload(request_.input);
  if (const std::string& wanted = request_.function; !wanted.empty()) {
    std::vector<std::string> names;
    for (const Call& call : workload_.calls) add_once(names, call.function);
    std::erase_if(workload_.calls,
                  [&](const Call& call) { return call.function != wanted && call.name != wanted; });
    if (workload_.calls.empty()) {
      throw InputError(
          fmt::format("{}: no call to '{}'; {}", request_.input.string(), wanted, suggest(wanted, names)));
    }
    workload_.updates.reset();
  }

  std::vector<Compilation> compilations;
  const auto compilation_of = [&](const Call& call) -> Compilation& {
    const auto same = std::ranges::find_if(compilations, [&](const auto& known) {
      return known.source == call.source && known.flags == call.flags;
    });
    return same != compilations.end()
               ? *same
               : compilations.emplace_back(Compilation{call.source, call.flags, {}, call.place});
  };
  for (const Call& call : workload_.calls) add_once(compilation_of(call).functions, call.function);
  for_each_in_parallel(compilations.size(), [&](std::size_t i) {
    Compilation& compilation = compilations[i];
    BuildOptions build = request_.build;
    if (build.compiler.empty()) build.compiler = workload_.compiler;
    if (build.compile_commands.empty()) build.compile_commands = "none";  // A workload states its own flags.
    build.flags.insert(build.flags.begin(), compilation.flags.begin(), compilation.flags.end());
    build.flags.insert(build.flags.begin(), workload_.flags.begin(), workload_.flags.end());
    try {
      compilation.unit =
          compile_unit(compilation.source, compilation.functions, build, target, request_.callable);
    } catch (const InputError& error) {
      throw InputError(compilation.place + ": " + error.what());
    }
  });

  for (const Call& call : workload_.calls) {
    const auto& unit = compilation_of(call).unit;
    if (std::ranges::count(unit->kernels, call.function, &CompiledKernel::asked_as) > 1) {
      throw InputError(fmt::format(
          "{}: several functions answer to '{}'; give its template arguments, its class or its symbol",
          call.place, call.function));
    }
    calls_.push_back({unit, &*std::ranges::find(unit->kernels, call.function, &CompiledKernel::asked_as)});
  }
}

Plan Study::plan(const Machine& machine, const Scenario& scenario) const {
  return assembly_ ? plan_assembly(*this, machine, scenario, *scheduler_)
                   : plan_calls(*this, machine, scenario, *scheduler_);
}

Prediction Study::predict(const Machine& machine, const Scenario& scenario, Detail detail) const {
  const Plan planned = plan(machine, scenario);
  Prediction prediction = evaluate(planned, machine, scenario, detail);
  prediction.input = request_.input.string();
  prediction.title = workload_.name;
  prediction.is_workload = is_workload_;
  if (detail != Detail::full) return prediction;
  for (const auto& call : calls_) {
    add_once(prediction.commands,
             call.unit->compiler->program() + " " + joined(call.unit->compiler->flags(), " "));
  }
  const auto replan = [&](const Scenario& other) { return plan(machine, other); };
  add_size_limits(prediction, planned, machine, scenario, replan);
  add_offload(prediction, planned, machine, scenario, replan);
  return prediction;
}

}  // namespace cyclecast
