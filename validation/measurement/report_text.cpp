#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/report/labels.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"
#include "validation/measurement/report.hpp"

namespace cyclecast {
namespace {

std::string error_text(std::optional<double> error) {
  return error ? fmt::format("{:+.1f}%", 100 * *error) : "";
}

std::string seconds_text(double seconds) { return readable(Seconds{seconds}); }

std::string gflops_text(double rate) { return figure(rate / giga); }

class MeasurementWriter {
 public:
  MeasurementWriter(std::ostream& out, const Measurement& measurement, Style style, const Vocabulary& words)
      : out_(out), measurement_(measurement), style_(style), words_(words) {}

  void write() {
    const bool is_workload = prediction_.program->order == CallOrder::in_turn;
    if (is_workload) write_workload();
    for (std::size_t i = 0; !is_workload && i < measurement_.kernels.size(); ++i) {
      write_kernel(measurement_.kernels[i], prediction_.kernels[i].timing);
    }
    for (const LoopPrediction& loop : prediction_.loops) {
      if (!loop.modelled())
        write_wrapped(out_, "No prediction for " + loop.site.function + ": ",
                      loop.result.unknown().sentence().text(words_));
    }
    for (const Phrase& warning : measurement_.warnings) {
      out_ << style_.warning("Warning") << '\n';
      write_wrapped(out_, "  ", warning.text(words_));
    }
    if (measurement_.clock.value > 0) write_footer();
  }

 private:
  [[nodiscard]] std::string place() const { return "on " + counted(prediction_.cores, "core"); }

  void write_kernel(const KernelMeasurement& kernel, const std::optional<Timing>& timing) {
    if (!kernel.failure.empty()) {
      out_ << kernel.name << ": " << style_.warning("not measured") << '\n';
      write_wrapped(out_, "  ", kernel.failure.text(words_));
      out_ << '\n';
      return;
    }
    const bool sized = prediction_.sized, compared = kernel.error.has_value();
    const std::string time =
        sized ? seconds_text(kernel.seconds.low) : figure(kernel.cycles_per_cl.low) + " cy/CL";
    out_ << style_.strong(kernel.name + ": " + time) << ' ' << place();
    if (compared) out_ << "; the prediction is off by " << error_text(kernel.error);
    out_ << "\n\n";

    const Timing predicted = timing.value_or(Timing{});
    Table table("lrrrrr");
    table.add({"", "predicted", "measured", "1st quartile", "median", "3rd quartile"});
    const auto add = [&](const char* label, double expected, const Distribution& seen, auto text) {
      table.add({label, timing ? text(expected) : "", text(seen.low), text(seen.lower_quartile),
                 text(seen.median), text(seen.upper_quartile)});
    };
    if (compared) add("cy/CL", predicted.cycles.value, kernel.cycles_per_cl, figure);
    if (sized) add("time", predicted.seconds.value, kernel.seconds, seconds_text);
    if (kernel.flops_per_second.low > 0) {
      add("Gflop/s", kernel.predicted_flop_rate.value, kernel.flops_per_second, gflops_text);
    }
    table.write(out_, 2);
    out_ << '\n';
    if (sized) write_counts(kernel);
  }

  void write_counts(const KernelMeasurement& kernel) {
    const bool has_counters = !measurement_.events.empty();
    if (!kernel.analysed.flops && !has_counters) return;
    Table table("lrr");
    table.add({"work and traffic", "from the analysis", has_counters ? "counted" : ""});
    const auto add = [&](const std::string& label, const auto& analysed, const auto& seen, auto text) {
      table.add({label, analysed ? text(*analysed) : "", seen ? text(*seen) : ""});
    };
    const Counts &analysed = kernel.analysed, &seen = kernel.counted;
    const auto amount = [](auto quantity) { return grouped(quantity.value); };
    if (has_counters) add("cycles", analysed.cycles, seen.cycles, amount);
    add("flops", analysed.flops, seen.flops, amount);
    add("load instructions", analysed.loads, seen.loads, grouped);
    add("store instructions", analysed.stores, seen.stores, grouped);
    for (std::size_t link = 0; link < seen.bytes_in.size(); ++link) {
      add("into " + measurement_.explanation.machine.level_name(link), analysed.bytes_in[link],
          seen.bytes_in[link], [](Bytes bytes) { return readable(bytes); });
    }
    table.write(out_, 2);
    out_ << '\n';
  }

  void write_workload() {
    const std::string name = name_of(*prediction_.program);
    if (!measurement_.seconds) {
      out_ << name << ": " << style_.warning("not measured") << '\n';
      if (!measurement_.kernels.empty())
        write_wrapped(out_, "  ", measurement_.kernels.front().failure.text(words_));
      return;
    }
    std::string answer = seconds_text(measurement_.seconds->low);
    if (measurement_.updates_per_second) {
      answer += fmt::format(", {} million updates/s", figure(*measurement_.updates_per_second / 1e6));
    }
    out_ << style_.strong(name + ": " + answer) << ' ' << place() << "\n\n";
    write_workload_table();
    for (const KernelMeasurement& kernel : measurement_.kernels) {
      if (measurement_.events.empty()) break;
      out_ << kernel.name << '\n';
      write_counts(kernel);
    }
  }

  void write_workload_table() {
    Table table("lrrrrrrr");
    table.add({"", "cy/CL", "cy/CL", "cy/CL", "", "time", "time", ""});
    table.add({"kernel", "predicted", "measured", "quartiles", "error", "predicted", "measured", "Gflop/s"});
    table.add_rule();
    for (std::size_t i = 0; i < measurement_.kernels.size(); ++i) {
      const KernelMeasurement& kernel = measurement_.kernels[i];
      const Distribution& cycles = kernel.cycles_per_cl;
      if (!kernel.error) {
        table.add({kernel.name, "", "", "", "", "", seconds_text(kernel.seconds.low)});
        continue;
      }
      const Timing& predicted = *prediction_.kernels[i].timing;
      table.add({kernel.name, figure(predicted.cycles.value), figure(cycles.low),
                 figure(cycles.lower_quartile) + " to " + figure(cycles.upper_quartile),
                 error_text(kernel.error), readable(predicted.seconds), seconds_text(kernel.seconds.low),
                 gflops_text(kernel.flops_per_second.low)});
    }
    table.add_rule();
    table.add({"total", "", "", "", error_text(measurement_.error),
               prediction_.total.seconds ? readable(*prediction_.total.seconds) : "",
               seconds_text(measurement_.seconds->low)});
    table.write(out_);
    out_ << '\n';
  }

  void write_footer() {
    out_ << "Assumptions\n";
    for (const Phrase& assumption : measurement_.assumptions)
      write_wrapped(out_, "  - ", assumption.text(words_));
    write_wrapped(out_, "  - ", Phrase::of("`<command predict>` lists those of the prediction").text(words_));
    out_ << '\n';
    const int samples = std::ranges::max(measurement_.kernels, {}, &KernelMeasurement::samples).samples;
    write_wrapped(
        out_, "Measured  ",
        fmt::format("the first decile of {}, at {}; a reference stream from memory drifted by {:.0f}%",
                    counted(samples, "sample"), readable(measurement_.clock),
                    100 * measurement_.reference_drift));
    write_wrapped(out_, "Counters  ",
                  measurement_.events.empty() ? "none, so work and traffic come from the analysis"
                                              : joined(measurement_.events, ", "));
    write_wrapped(
        out_, "Machine   ",
        fmt::format("{}, at {}", prediction_.machine, readable(measurement_.explanation.machine.clock)));
    const std::vector<std::string>& commands = prediction_.program->commands;
    for (const std::string& command : commands) {
      out_ << (&command == &commands.front() ? "Compiled  " : "          ") << command << '\n';
    }
  }

  std::ostream& out_;
  const Measurement& measurement_;
  const Prediction& prediction_ = measurement_.prediction();
  Style style_;
  const Vocabulary& words_;
};

}  // namespace

void write_runs_text(std::ostream& out, const std::vector<double>& seconds, const Prediction& prediction) {
  const Distribution measured = distribution_of(seconds);
  out << fmt::format("\nMeasured: {} for the whole run (median {}, of {})", readable(Seconds{measured.low}),
                     readable(Seconds{measured.median}), counted(static_cast<double>(seconds.size()), "run"));
  if (const auto& predicted = prediction.total.seconds)
    out << fmt::format("; the prediction is off by {:+.0f}%", 100 * (predicted->value / measured.low - 1));
  out << '\n';
}

void write_measurement_text(std::ostream& out, const Measurement& measurement, Style style,
                            const Vocabulary& words) {
  MeasurementWriter(out, measurement, style, words).write();
}

}  // namespace cyclecast
