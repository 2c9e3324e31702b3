#include "validation/against/score_page.hpp"

#include <fmt/core.h>

#include <sstream>

#include "engine/report/page/page.hpp"
#include "engine/report/page/pages.hpp"
#include "engine/report/plot/pictures.hpp"

namespace cyclecast {

plot::Chart score_chart(const Score& score, const std::string& table) {
  const auto unit = score.runs.empty() ? RecordedRun::Unit::cycles_per_cl : score.runs.front().run.unit;
  std::vector<plot::Agreement> results;
  for (const ScoredRun& scored : score.runs) {
    const RecordedRun& run = scored.run;
    results.push_back({fmt::format("line {}: {}", run.line, run.name), run.machine,
                       run.unit == unit ? scored.predicted.value_or(0) : 0, run.measured});
  }
  return plot::agreement_chart(table, results,
                               unit == RecordedRun::Unit::seconds ? "seconds" : "cycles per unit of work");
}

std::string score_page(const Score& score, const std::string& table, const Vocabulary& words) {
  Page page("Validation against " + table);
  if (score.groups.empty()) {
    page.verdict("No row could be predicted.", {});
  } else {
    const ScoredGroup& all = score.groups.back();
    page.verdict(accuracy_sentence(all.errors.median, all.errors.percentile_90),
                 {fmt::format("That is over {}, measured elsewhere.", counted(all.rows, "row"))});
  }
  if (!score.complete()) page.warning("Some rows were not predicted; the full report says why.");
  page.picture(score_chart(score, table), "Each mark is one row. On the diagonal, its prediction is exact.");
  page.heading("The full report");
  std::ostringstream report;
  write_score_text(report, score, words);
  page.preformatted(report.str());
  return page.html();
}

}  // namespace cyclecast
