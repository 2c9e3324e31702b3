#include "validation/suites/validation_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "engine/report/page/page.hpp"
#include "engine/report/page/pages.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

void add_validation_verdict(Page& page, const Validation& validation) {
  const auto all = std::ranges::find(validation.summaries, "all", &ErrorSummary::group);
  if (all == validation.summaries.end())
    return page.verdict("No kernel has both a prediction and a time.", {});
  page.verdict(
      accuracy_sentence(all->median, all->percentile_90),
      {fmt::format("Of {}, the worst is {:.1f}% off.", counted(all->rows, "prediction"), 100 * all->worst)});
}

Table largest_misses(const Validation& validation) {
  constexpr std::size_t most_rows = 10;
  std::vector<KernelResult> results;
  std::ranges::copy_if(validation.kernels, std::back_inserter(results), &KernelResult::scored);
  std::ranges::sort(results, std::ranges::greater{},
                    [](const auto& result) { return std::abs(result.cycles.error()); });
  results.resize(std::min(results.size(), most_rows));
  Table table("lllrlrrr");
  table.add(
      {"suite", "kernel", "data in", "cores", "bound by", "predicted cy/CL", "measured cy/CL", "error"});
  for (const KernelResult& result : results) {
    table.add({result.run.suite, result.label(), result.run.level, std::to_string(result.run.cores),
               result.bound, figure(result.cycles.predicted.value), figure(result.cycles.measured.value),
               fmt::format("{:+.1f}%", 100 * result.cycles.error())});
  }
  return table;
}

}  // namespace

plot::Chart validation_chart(const Validation& validation) {
  std::vector<plot::Agreement> results;
  for (const KernelResult& result : validation.kernels) {
    const std::string team = result.run.cores > 1 ? fmt::format(", {} cores", result.run.cores) : "";
    results.push_back({fmt::format("{}, {}{}", result.label(), result.run.level, team), result.run.suite,
                       result.cycles.predicted.value, result.cycles.measured.value});
  }
  return plot::agreement_chart(validation.machine, results);
}

std::string validation_page(const Validation& validation, const Vocabulary& words) {
  Page page("Validation: " + validation.machine);
  add_validation_verdict(page, validation);
  if (!validation.complete()) page.warning("Some kernels were left out; the full report says why.");
  for (const std::string& warning : validation.warnings) page.warning(warning);
  page.heading("Predicted against measured");
  page.picture(validation_chart(validation),
               "Each mark is one kernel at one size. On the diagonal, its prediction is exact.");
  page.heading("The largest misses");
  page.table(largest_misses(validation));
  page.heading("The full report");
  std::ostringstream report;
  write_validation_text(report, validation, words);
  page.preformatted(report.str());
  page.heading("Assumptions");
  const MeasuringConditions& conditions = validation.conditions;
  page.list(
      {fmt::format("The machine file {} describes the host, {} at {}.", validation.machine, conditions.cpu,
                   readable(conditions.clock)),
       "A measured time is the first decile of its samples: the kernel's time when nothing disturbs it.",
       "Each kernel is predicted from its source; 'cyclecast predict --html' on a suite's workload shows its "
       "source, its assembly and its own assumptions."});
  return page.html();
}

}  // namespace cyclecast
