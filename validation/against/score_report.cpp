#include <fmt/core.h>

#include <array>
#include <ostream>

#include "engine/report/json.hpp"
#include "engine/report/layout.hpp"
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

void write_scored_runs(std::ostream& out, const std::vector<ScoredRun>& runs, const Vocabulary& words) {
  Table table("rllrrrlrl",
              {"line", "machine", "run", "cores", "predicted", "measured", "unit", "error", "bottleneck"});
  for (const auto& [run, predicted, error, bottleneck, reason] : runs) {
    table.add({std::to_string(run.line), run.machine, run.name, std::to_string(run.conditions.team.cores),
               predicted ? figure(*predicted) : "none", figure(run.measured), unit_name(run),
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
  Table table("lrrrr", {"machine", "cores", "rows", "Cyclecast", "peer"});
  for (const ScoredGroup& group : score.groups) {
    table.add({group.name, team_names[static_cast<int>(group.cores)], std::to_string(group.rows),
               spread_text(group.errors), group.peer_errors ? spread_text(*group.peer_errors) : "-"});
  }
  out << "\nError, median / 90th percentile\n";
  table.write(out);
}

void write_score_json(std::ostream& out, const Score& score, const Vocabulary& words) {
  Json results = Json::array(), summary = Json::array();
  for (const auto& [run, predicted, error, bottleneck, reason] : score.runs) {
    results.push_back({{"line", run.line},
                       {"machine", run.machine},
                       {"kernel", run.name},
                       {"cores", run.conditions.team.cores},
                       {"unit", unit_name(run)},
                       {"predicted", or_null(predicted)},
                       {"measured", run.measured},
                       {"peer", or_null(run.peer)}});
    results.back().update(predicted ? Json{{"status", "ok"}, {"error", error}, {"bottleneck", bottleneck}}
                                    : Json{{"status", "unsupported"}, {"reason", reason.text(words)}});
  }
  for (const ScoredGroup& group : score.groups) {
    summary.push_back({{"group", group.name},
                       {"cores", team_names[static_cast<int>(group.cores)]},
                       {"rows", group.rows},
                       {"median", group.errors.median},
                       {"p90", group.errors.percentile_90}});
    if (group.peer_errors) {
      summary.back().update(
          {{"peer_median", group.peer_errors->median}, {"peer_p90", group.peer_errors->percentile_90}});
    }
  }
  write_json(out, {{"schema", 1}, {"results", results}, {"summary", summary}});
}

}  // namespace cyclecast
