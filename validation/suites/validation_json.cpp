// The JSON of a validation, written and read back.
#include <fmt/core.h>

#include <algorithm>

#include "engine/report/json.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "validation/suites/record.hpp"

namespace cyclecast {
namespace {

constexpr int validation_schema = 1;

template <class Unit>
Json positive_or_null(Unit quantity) {
  return quantity.value > 0 ? Json(quantity.value) : Json();
}

Json run_json(const RunKey& run) {
  return {{"suite", run.suite}, {"variant", run.variant}, {"level", run.level}, {"cores", run.cores}};
}

Json with_figures(Json row, const Compared<double>& figures) {
  row.update({{"predicted", figures.predicted}, {"measured", figures.measured}, {"error", figures.error()}});
  return row;
}

Json kernel_json(const KernelResult& result, const Vocabulary& words) {
  Json row = run_json(result.run);
  row.update({{"kernel", result.label()},
              {"routine", result.kernel},
              {"sizes", result.sizes},
              {"status", result.scored() ? "ok" : "unsupported"},
              {"predicted", positive_or_null(result.cycles.predicted)},
              {"measured", positive_or_null(result.cycles.measured)},
              {"predicted_seconds", positive_or_null(result.seconds.predicted)},
              {"measured_seconds", positive_or_null(result.seconds.measured)},
              {"spread", result.spread}});
  if (result.scored()) {
    row.update({{"error", result.cycles.error()},
                {"range", range_json(result.range)},
                {"bound", result.bound},
                {"intensity", result.intensity}});
  } else {
    row["reason"] = result.failure.text(words);
  }
  if (result.published_intensity) row["published_intensity"] = *result.published_intensity;
  return row;
}

Json speed_up_json(const SpeedUpResult& result) {
  Json row = run_json(result.run);
  row["kernel"] = kernel_label(result.kernel, result.run);
  return with_figures(row, result.speed_up);
}

Json redesign_json(const RedesignResult& result) {
  const auto& [question, level, cores, gain] = result;
  return with_figures({{"question", question}, {"level", level}, {"cores", cores}}, gain);
}

Json summary_json(const ErrorSummary& summary) {
  const auto& [group, rows, mean, median, p90, worst, in_range] = summary;
  return {{"group", group},
          {"rows", rows},
          {"mean", mean},
          {"median", median},
          {"p90", p90},
          {"worst", worst},
          {"in_range", or_null(in_range)}};
}

double figure_in(const Json& value, double least, double most) {
  const double figure = value.get<double>();
  if (figure < least || figure > most) throw InputError(fmt::format("{} is out of range", figure));
  return figure;
}

void add_saved_row(Record& record, const Json& row) {
  // Far outside any real figure, and far from overflow.
  constexpr double tiny = 1e-15, huge = 1e15, most_cores = 1e6;
  const PlannedRun planned{{row.at("suite"), row.at("variant"), row.at("level"),
                            static_cast<int>(figure_in(row.at("cores"), 1, most_cores))},
                           row.at("sizes").get<std::map<std::string, double>>()};
  if (case_of(planned.key) == nullptr) {
    throw InputError(
        fmt::format("there is no suite '{}' with a variant '{}'", planned.key.suite, planned.key.variant));
  }
  auto run = std::ranges::find(record.runs, planned.key, &MeasuredRun::key);
  if (run == record.runs.end()) run = record.runs.insert(run, {planned});
  MeasuredKernel kernel{.name = row.at("routine"), .spread = figure_in(row.at("spread"), 0, huge)};
  if (row.at("measured").is_null()) {
    kernel.failure = "not measured";
  } else {
    kernel.cycles = {figure_in(row.at("measured"), tiny, huge)};
    kernel.seconds = {figure_in(row.at("measured_seconds"), tiny, huge)};
  }
  run->kernels.push_back(std::move(kernel));
}

Record record_in(const std::string& text) {
  constexpr int most_depth = 8;  // A saved validation has 4 levels.
  const Json report = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > most_depth) throw InputError("it nests too deeply");
    return true;
  });
  if (report.at("schema") != validation_schema) throw InputError("it has another schema");
  const Json& conditions = report.at("conditions");
  Record record{.conditions = {conditions.at("cpu"),
                               {figure_in(conditions.at("clock"), 0, 1e12)},
                               figure_in(conditions.at("reference_drift"), 0, 1e6),
                               static_cast<int>(figure_in(conditions.at("repeats"), 1, 1e6)),
                               figure_in(conditions.at("crowded"), 0, 1)}};
  for (const Json& row : report.at("results")) add_saved_row(record, row);
  return record;
}

}  // namespace

void write_validation_json(std::ostream& out, const Validation& validation, const Vocabulary& words) {
  const auto kernel = [&](const KernelResult& result) { return kernel_json(result, words); };
  const auto time_step = [](const TimeStepResult& step) {
    return with_figures(run_json(step.run), step.updates_per_second);
  };
  const auto& [cpu, clock, drift, repeats, crowded] = validation.conditions;
  write_json(out, {{"schema", validation_schema},
                   {"machine", validation.machine},
                   {"conditions",
                    {{"cpu", cpu},
                     {"clock", clock},
                     {"reference_drift", drift},
                     {"repeats", repeats},
                     {"crowded", crowded}}},
                   {"results", array_of(validation.kernels, kernel)},
                   {"speed_ups", array_of(validation.speed_ups, speed_up_json)},
                   {"time_steps", array_of(validation.time_steps, time_step)},
                   {"redesigns", array_of(validation.redesigns, redesign_json)},
                   {"summary", array_of(validation.summaries, summary_json)},
                   {"warnings", validation.warnings}});
}

Record read_record(const std::filesystem::path& file) {
  const std::string text = read_text(file);
  const auto refusal = [&](const std::exception& error) {
    return InputError(
        fmt::format("{}: not a saved validation ({}); make one with cyclecast validate --save FILE",
                    file.string(), error.what()));
  };
  try {
    return record_in(text);
  } catch (const Json::exception& error) {
    throw refusal(error);
  } catch (const InputError& error) {
    throw refusal(error);
  }
}

}  // namespace cyclecast
