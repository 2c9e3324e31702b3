#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/report/layout.hpp"
#include "engine/support/text.hpp"
#include "validation/suites/validation.hpp"

namespace cyclecast {
namespace {

using Cells = std::vector<std::string>;

std::string error_text(double error) { return fmt::format("{:+.1f}%", 100 * error); }
std::string share_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

Cells with_comparison(Cells cells, const Compared<double>& figures, double unit = 1) {
  cells.insert(cells.end(), {figure(figures.predicted / unit), figure(figures.measured / unit),
                             error_text(figures.error())});
  return cells;
}

Table comparison_table(Cells heads, const std::string& alignment) {
  heads.insert(heads.end(), {"predicted", "measured", "error"});
  return {alignment + "rrr", std::move(heads)};
}

void write_section(std::ostream& out, std::string_view title, const Table& table) {
  out << '\n' << title << '\n';
  table.write(out, 2);
}

void write_suite(std::ostream& out, const Validation& validation, const std::string& suite) {
  Table table = comparison_table({"kernel", "data in", "size", "bound by"}, "llll");
  for (const KernelResult& result : validation.kernels) {
    if (result.run.suite != suite || result.run.cores != 1 || !result.scored()) continue;
    Cells sizes;
    for (const auto& [name, value] : result.sizes) sizes.push_back(fmt::format("{}={:.0f}", name, value));
    table.add(with_comparison({result.label(), result.run.level, joined(sizes, " "), result.bound},
                              {result.cycles.predicted.value, result.cycles.measured.value}));
  }
  write_section(out, suite + ": one core, in cy/CL", table);
}

void write_intensities(std::ostream& out, const Validation& validation) {
  Table table("lrr", {"kernel", "here", "published"});
  Cells shown;
  for (const KernelResult& result : validation.kernels) {
    if (!result.published_intensity || !result.scored() || std::ranges::count(shown, result.kernel) > 0)
      continue;
    shown.push_back(result.kernel);
    table.add({result.kernel, figure(result.intensity.value), figure(result.published_intensity->value)});
  }
  if (shown.empty()) return;
  write_section(out, "Cache-aware intensity, in flops per byte that the core loads and stores", table);
  write_wrapped(
      out, "  ",
      "The published counters charge 8 bytes to every load and store, whatever its width, and see the "
      "inside of pow. Here, flops are the source's and bytes are those of the loop's own instructions.");
}

void write_speed_ups(std::ostream& out, const Validation& validation) {
  if (validation.speed_ups.empty()) return;
  Table table = comparison_table({"suite", "kernel", "data in", "cores"}, "lllr");
  for (const auto& [run, kernel, speed_up] : validation.speed_ups) {
    table.add(with_comparison({run.suite, kernel_label(kernel, run), run.level, std::to_string(run.cores)},
                              speed_up));
  }
  write_section(out, "Speed-up over one core", table);
}

void write_time_steps(std::ostream& out, const Validation& validation) {
  if (validation.time_steps.empty()) return;
  Table table = comparison_table({"solver", "data in", "cores"}, "llr");
  for (const auto& [run, rate] : validation.time_steps) {
    table.add(
        with_comparison({kernel_label(run.suite, run), run.level, std::to_string(run.cores)}, rate, 1e6));
  }
  write_section(out, "Whole time steps, in million cell updates per second", table);
}

void write_redesigns(std::ostream& out, const Validation& validation) {
  if (validation.redesigns.empty()) return;
  Table table = comparison_table({"design", "data in", "cores"}, "llr");
  for (const auto& [question, level, cores, gain] : validation.redesigns) {
    table.add(with_comparison({question, level, std::to_string(cores)}, gain));
  }
  write_section(out, "Redesigns: how many times as fast", table);
}

void write_summaries(std::ostream& out, const Validation& validation) {
  if (validation.summaries.empty()) return;
  Table table("lrrrrrr", {"", "rows", "mean", "median", "90th percentile", "worst", "in range"});
  for (const auto& [group, rows, mean, median, percentile_90, worst, in_range] : validation.summaries) {
    table.add({group, std::to_string(rows), share_text(mean), share_text(median), share_text(percentile_90),
               share_text(worst), in_range ? percent_text(*in_range) : ""});
  }
  write_section(out, "Error: |predicted - measured| / measured", table);
}

}  // namespace

void write_validation_text(std::ostream& out, const Validation& validation, const Vocabulary& words) {
  const MeasuringConditions& conditions = validation.conditions;
  out << fmt::format("Predicted for {}; measured on {} at {} GHz{}\n", validation.machine, conditions.cpu,
                     figure(conditions.clock.value / giga),
                     conditions.repeats > 1 ? fmt::format(", the median of {} runs", conditions.repeats) : "")
      << fmt::format(
             "A fixed stream from memory varied by {} meanwhile, and the core was shared in {} of the "
             "samples\n",
             share_text(conditions.reference_drift), share_text(conditions.crowded));
  Cells suites;
  for (const KernelResult& result : validation.kernels) {
    if (result.scored()) add_once(suites, result.run.suite);
  }
  for (const std::string& suite : suites) write_suite(out, validation, suite);
  write_intensities(out, validation);
  write_speed_ups(out, validation);
  write_time_steps(out, validation);
  write_redesigns(out, validation);
  write_summaries(out, validation);

  if (!validation.complete()) out << "\nLeft out\n";
  for (const KernelResult& result : validation.kernels) {
    if (result.scored()) continue;
    write_wrapped(out, "  - ",
                  fmt::format("{} of {} in {} on {}: {}", result.label(), result.run.suite, result.run.level,
                              counted(result.run.cores, "core"), result.failure.text(words)));
  }
  for (const std::string& warning : validation.warnings) write_wrapped(out << '\n', "Warning: ", warning);
}

}  // namespace cyclecast
