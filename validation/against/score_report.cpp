#include <fmt/core.h>

#include <array>
#include <ostream>

#include "engine/report/json.hpp"
#include "engine/report/layout.hpp"
#include "validation/against/leave_out.hpp"
#include "validation/against/score.hpp"

namespace cyclecast {
namespace {

constexpr std::array team_names{"1", "2+", "any"};

const char* unit_name(const RecordedRun& run) {
  if (run.unit == RecordedRun::Unit::seconds) return "s";
  return run.iterations_per_unit ? "cy/8 it" : "cy/CL";
}

std::string spread_text(const ErrorSpread& errors) {
  return fmt::format("{:.1f}% / {:.1f}%", 100 * errors.median, 100 * errors.percentile_90);
}

// A launch takes microseconds.
std::string scored_figure(double value) {
  return value < 1e-3 ? fmt::format("{:.2e}", value) : figure(value);
}

void write_scored_runs(std::ostream& out, const std::vector<ScoredRun>& runs, const Vocabulary& words) {
  Table table("rllrrrlrl",
              {"line", "machine", "run", "cores", "predicted", "measured", "unit", "error", "bottleneck"});
  for (const auto& [run, predicted, error, bottleneck, reason, range] : runs) {
    table.add({std::to_string(run.line), run.machine, run.name + (run.is_fitted ? " (fitted)" : ""),
               run.device.empty() ? std::to_string(run.conditions.team.cores) : "GPU",
               predicted ? scored_figure(*predicted) : "none", scored_figure(run.measured), unit_name(run),
               predicted ? fmt::format("{:+.1f}%", 100 * error) : "", bottleneck});
  }
  table.write(out);
  for (const ScoredRun& scored : runs) {
    if (!scored.predicted)
      out << fmt::format("line {} is not predicted: {}\n", scored.run.line, scored.reason.text(words));
  }
}

}  // namespace

void write_score_text(std::ostream& out, const Score& score, const Vocabulary& words) {
  write_scored_runs(out, score.runs, words);
  if (score.groups.empty()) return;
  Table table("lrrrrr", {"machine", "cores", "rows", "Cyclecast", "peer", "in range"});
  for (const ScoredGroup& group : score.groups) {
    table.add({group.name, team_names[static_cast<int>(group.cores)], std::to_string(group.rows),
               spread_text(group.errors), group.peer_errors ? spread_text(*group.peer_errors) : "-",
               percent_text(group.in_range)});
  }
  out << "\nError, median / 90th percentile\n";
  table.write(out);
}

void write_score_json(std::ostream& out, const Score& score, const Vocabulary& words) {
  Json results = Json::array(), summary = Json::array();
  for (const auto& [run, predicted, error, bottleneck, reason, range] : score.runs) {
    results.push_back({{"line", run.line},
                       {"machine", run.machine},
                       {"kernel", run.name},
                       {"cores", run.conditions.team.cores},
                       {"unit", unit_name(run)},
                       {"predicted", or_null(predicted)},
                       {"measured", run.measured},
                       {"peer", or_null(run.peer)},
                       {"fitted", run.is_fitted}});
    results.back().update(predicted ? Json{{"status", "ok"},
                                           {"error", error},
                                           {"range", range_json(range)},
                                           {"bottleneck", bottleneck}}
                                    : Json{{"status", "unsupported"}, {"reason", reason.text(words)}});
  }
  for (const ScoredGroup& group : score.groups) {
    summary.push_back({{"group", group.name},
                       {"cores", team_names[static_cast<int>(group.cores)]},
                       {"rows", group.rows},
                       {"median", group.errors.median},
                       {"p90", group.errors.percentile_90},
                       {"in_range", group.in_range}});
    if (group.peer_errors) {
      summary.back().update(
          {{"peer_median", group.peer_errors->median}, {"peer_p90", group.peer_errors->percentile_90}});
    }
  }
  write_json(out, {{"schema", 1}, {"results", results}, {"summary", summary}});
}

void write_left_out_text(std::ostream& out, const LeftOutScore& score, const Vocabulary& words) {
  Table groups("llrrrrr", {"source", "left out", "cores", "rows", "as it is", "left out", "in range"});
  for (const auto& [source, name, cores, rows, fitted, left_out, in_range] : score.groups)
    groups.add({source, name, team_names[static_cast<int>(cores)], std::to_string(rows), spread_text(fitted),
                spread_text(left_out), percent_text(in_range)});
  out << "Error, median / 90th percentile\n";
  groups.write(out);

  std::vector<std::string> heading{"refinement"};
  heading.insert(heading.end(), score.sources.begin(), score.sources.end());
  heading.insert(heading.end(), {"groups helped", "harmed"});
  Table earnings("l" + std::string(heading.size() - 1, 'r'), heading);
  for (const auto& [refinement, gains, helped, harmed] : score.earnings) {
    std::vector cells{refinement};
    for (const double gain : gains) cells.push_back(fmt::format("{:+.2f}", 100 * gain));
    cells.insert(cells.end(), {std::to_string(helped), std::to_string(harmed)});
    earnings.add(std::move(cells));
  }
  out << "\nWhat each refinement takes off the mean left-out error, in percentage points\n";
  earnings.write(out);
  for (const Phrase& failure : score.failures) write_wrapped(out, "Not predicted: ", failure.text(words));
}

void write_left_out_json(std::ostream& out, const LeftOutScore& score, const Vocabulary& words) {
  const auto errors = [](const ErrorSpread& spread) {
    return Json{{"median", spread.median}, {"p90", spread.percentile_90}};
  };
  const auto group_json = [&](const LeftOutGroup& group) {
    return Json{{"source", group.source},
                {"group", group.name},
                {"cores", team_names[static_cast<int>(group.cores)]},
                {"rows", group.rows},
                {"fitted", errors(group.fitted)},
                {"left_out", errors(group.left_out)},
                {"in_range", group.in_range}};
  };
  const auto earning_json = [](const Earning& earning) {
    return Json{{"refinement", earning.refinement},
                {"gains", earning.gains},
                {"helped", earning.helped},
                {"harmed", earning.harmed}};
  };
  write_json(out, {{"schema", 1},
                   {"sources", score.sources},
                   {"summary", array_of(score.groups, group_json)},
                   {"earnings", array_of(score.earnings, earning_json)},
                   {"failures",
                    array_of(score.failures, [&](const Phrase& failure) { return failure.text(words); })}});
}

}  // namespace cyclecast
