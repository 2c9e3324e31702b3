#include <cyclecast/cyclecast.hpp>

#include <fmt/core.h>
#include <algorithm>
#include <list>
#include <mutex>
#include <set>
#include <sstream>

#include "api/reports.hpp"
#include "api/vocabulary.hpp"
#include "engine/frontend/build.hpp"
#include "engine/frontend/workload/recording.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"
#include "engine/report/machine_report.hpp"

namespace cyclecast::api {
namespace {

using border::engine_conditions;
using border::with_public_errors;

std::vector<std::string> all_overrides(const Input& input, const Conditions& conditions) {
  std::vector<std::string> overrides = input.overrides;
  overrides.insert(overrides.end(), conditions.overrides.begin(), conditions.overrides.end());
  return overrides;
}

SweepAxis axis_over(const Axis& axis, const std::string& range, const Machine& machine) {
  try {
    if (axis.kind == Axis::Kind::size) return size_axis(axis.name, range, false);
    return axis.kind == Axis::Kind::cores ? cores_axis(range, false)
                                          : machine_axis(machine, axis.name, range, false);
  } catch (const InputError& error) {
    throw error.at("the values of " + (axis.kind == Axis::Kind::cores ? "cores" : axis.name));
  }
}

SweepAxis engine_axis(const Axis& axis, const Machine& machine) {
  if (axis.values.empty()) return axis_over(axis, axis.range, machine);
  if (axis.values.size() > most_sweep_points)
    throw InputError(fmt::format("a sweep has at most {} points; give fewer values", most_sweep_points));
  const auto single = [&](const std::string& value) {
    return axis_over(axis, value + ":" + value + ":1", machine);
  };
  SweepAxis all = single(axis.values.front());
  if (!all.words.empty()) {
    if (axis.values.size() != 2) throw InputError(axis.name + " is no number; give two values for it");
    return axis_over(axis, axis.values[0] + ":" + axis.values[1], machine);
  }
  std::set<double> values;
  for (const std::string& value : axis.values) {
    const SweepAxis one = single(value);
    values.insert(one.values.front());
    all.whole &= one.whole;
  }
  all.values.assign(values.begin(), values.end());
  // Values that grow by a factor are drawn on a logarithmic axis.
  all.logarithmic =
      all.values.size() > 2 && all.values[0] > 0 &&
      all.values.back() - all.values[all.values.size() - 2] > 3 * (all.values[1] - all.values[0]);
  return all;
}

}  // namespace

class Predictor::State {
 public:
  struct Compiled {
    explicit Compiled(Build made) : build(std::move(made)), planner(build.program, build.target) {}
    Build build;
    Planner planner;
  };

  explicit State(const Input& input)
      : words(border::words_of(input)),
        machine_(load_machine(input.machine, input.overrides)),
        first_(build_program(border::request_of(input), machine_.target)) {}

  // `use` gets what is compiled, the machine and the engine's conditions.
  template <class Use>
  auto with(const Conditions& given, const Use& use) {
    return with_public_errors(words, [&] {
      const auto changed =
          given.overrides.empty() ? std::nullopt : std::optional(overridden(machine_, given.overrides));
      const Machine& machine = changed ? *changed : machine_;
      if (machine.target != machine_.target)
        throw InputError(Phrase::of("<set>: these keys change what is compiled; give them with the input"));
      const cyclecast::Conditions conditions = engine_conditions(given, machine);
      return use(compiled_for(conditions.sizes), machine, conditions);
    });
  }

  const Vocabulary words;

 private:
  // Once more if the source fixes a size that is given, or if a recording's macros follow it.
  const Compiled& compiled_for(const GivenSizes& sizes) {
    if (!is_specialised_against(first_.build, sizes)) return first_;
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find_if(
        further_, [&](const Compiled& each) { return !is_specialised_against(each.build, sizes); });
    if (known != further_.end()) return *known;
    Request request = first_.build.request;
    request.callable = !first_.build.program->run;
    request.labels = sizes;
    return further_.emplace_back(build_program(request, machine_.target));
  }

  Machine machine_;
  Compiled first_;
  std::mutex mutex_;
  std::list<Compiled> further_;
};

Predictor::Predictor(const Input& input)
    : state_(with_public_errors(border::words_of(input), [&] { return std::make_shared<State>(input); })) {}

Result Predictor::predict(const Conditions& conditions) const {
  return state_->with(conditions,
                      [&](const State::Compiled& compiled, const Machine& machine, const auto& own) {
                        return border::whole_result(explain(compiled.planner, machine, own), state_->words);
                      });
}

Result Predictor::evaluate(const Conditions& conditions) const {
  return state_->with(
      conditions, [&](const State::Compiled& compiled, const Machine& machine, const auto& own) {
        return border::times_of(cyclecast::evaluate(compiled.planner.plan(machine, own), machine, own),
                                state_->words);
      });
}

Report Predictor::report(const Conditions& conditions) const {
  return state_->with(
      conditions, [&](const State::Compiled& compiled, const Machine& machine, const auto& own) {
        return border::report_of(
            exhibit_of(explain(compiled.planner, machine, own), compiled.build, own.team), state_->words);
      });
}

Report Predictor::advise(const Conditions& conditions) const {
  return state_->with(
      conditions, [&](const State::Compiled& compiled, const Machine& machine, const auto& own) {
        // A recording's stored code will not do for asking the compilers.
        Request request = compiled.build.request;
        request.asks_compilers = true;
        const Build build =
            compiled.build.program->run ? build_program(request, machine.target, own.sizes) : compiled.build;
        return border::report_of(cyclecast::advise(build, machine, own), build, state_->words);
      });
}

Report sweep(const Input& input, const std::vector<Axis>& axes, const Conditions& conditions) {
  const Vocabulary words = border::words_of(input);
  return with_public_errors(words, [&] {
    if (axes.empty())
      throw InputError("nothing varies; give several values of a size, of the cores or of a machine's key");
    const Machine machine = load_machine(input.machine, all_overrides(input, conditions));
    cyclecast::Conditions own = engine_conditions(conditions, machine);
    std::vector<SweepAxis> varied;
    for (const Axis& axis : axes) {
      varied.push_back(engine_axis(axis, machine));
      if (axis.kind == Axis::Kind::cores) own.team.cores = int(varied.back().values.front());
    }
    const SweepSpace space(border::request_of(input), machine, own, std::move(varied));
    Sweep result = run_sweep(space);
    result.breaks = find_breaks(space);
    return border::report_of(std::move(result), words);
  });
}

Report compare(const std::vector<Input>& inputs, const std::vector<std::string>& machines,
               const Conditions& conditions) {
  const Vocabulary words = border::words_of(inputs.empty() ? Input{} : inputs.front());
  return with_public_errors(words, [&] {
    if (inputs.empty() || machines.empty())
      throw InputError("there is nothing to compare; give an input and a machine at least");
    std::vector<Variant> variants;
    variants.reserve(inputs.size());
    for (const Input& input : inputs)
      variants.push_back({input.file.string() + (input.function.empty() ? "" : ":" + input.function),
                          border::request_of(input)});
    shorten_names(variants);
    const std::vector<Machine> loaded = load_machines(machines, all_overrides(inputs.front(), conditions));
    const auto team = conditions.cores == all_cores ? std::nullopt : std::optional(conditions.cores);
    return border::report_of(
        cyclecast::compare(variants, loaded, engine_conditions(conditions, loaded.front()), team), words);
  });
}

std::string machine_json(const std::string& machine, const std::vector<std::string>& overrides) {
  return with_public_errors(library_words, [&] {
    std::ostringstream json;
    write_machine_json(json, load_machine(machine, overrides));
    return json.str();
  });
}

int recorded_ranks(const std::filesystem::path& file) {
  return with_public_errors(library_words, [&] { return cyclecast::recorded_ranks(file).value_or(1); });
}

std::vector<std::string> machine_names() { return catalogue_names(); }

}  // namespace cyclecast::api
