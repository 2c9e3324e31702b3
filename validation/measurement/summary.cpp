#include "validation/measurement/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "engine/model/sharing.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// When to warn; all are judgements. The gap is that between the low figure and the lower quartile.
constexpr double noisy_gap = 0.05, noisy_spread = 0.15, mostly_crowded = 0.97;
constexpr int fewest_samples = 5;

Distribution operator+(const Distribution& a, const Distribution& b) {
  return {a.minimum + b.minimum, a.low + b.low, a.lower_quartile + b.lower_quartile, a.median + b.median,
          a.upper_quartile + b.upper_quartile};
}

Distribution rates_of(double work, const Distribution& times) {
  return {work / times.minimum, work / times.low, work / times.upper_quartile, work / times.median,
          work / times.lower_quartile};
}

Counts analysed_counts(const Prediction& prediction, const KernelPrediction& kernel) {
  if (!kernel.timing) return {};
  Counts counts{kernel.timing->cycles * kernel.work * prediction.cores, Flops{}, 0, 0};
  for (const int index : kernel.loops) {
    const LoopResult& loop = *prediction.loops[index].result;
    const LoopWork& work = loop.core.work;
    *counts.flops += work.flops * work.iterations;
    *counts.loads += work.loads * work.iterations.value;
    *counts.stores += work.stores * work.iterations.value;
    counts.bytes_in.resize(loop.traffic.size(), Bytes{});
    for (std::size_t link = 0; link < loop.traffic.size(); ++link)
      *counts.bytes_in[link] += loop.traffic[link].in();
  }
  return counts;
}

class Summariser {
 public:
  Summariser(Measurement& result, const std::vector<JobRecord>& jobs, const Team& team, Cycles free_issue)
      : result_(result), jobs_(jobs), team_(team), free_issue_(free_issue) {}

  void add_kernel(const KernelPrediction& predicted) {
    KernelMeasurement& kernel = result_.kernels.emplace_back(KernelMeasurement{predicted.name});
    kernel.analysed = analysed_counts(prediction_, predicted);
    Distribution cycles;
    EventCounts events;
    for (const JobRecord& job : jobs_) {
      if (std::ranges::count(job.rows, kernel.name) == 0) continue;
      kernel.failure = job.failure;
      if (!kernel.failure.empty()) return;
      for (std::size_t call = 0; call < job.samples.size(); ++call) {
        if (job.rows[call] != kernel.name) continue;
        const ProbeTiming timing = timing_of(job.samples[call], free_issue_);
        kernel.seconds = kernel.seconds + timing.seconds;
        cycles = cycles + timing.cycles;
        kernel.samples = timing.samples;
        kernel.spread = std::max({kernel.spread, timing.cycles.spread(), timing.drift});
      }
      for (std::size_t call = 0; call < job.events.size(); ++call) {
        for (const auto& [event, count] : job.events[call]) {
          if (job.rows[call] == kernel.name) events[event] += count;
          add_once(result_.events, event);
        }
      }
    }
    kernel.counted = counts_from(events, machine_.line, kernel.analysed.bytes_in.size());
    kernel.noisy = kernel.samples < fewest_samples || kernel.spread > noisy_spread ||
                   cycles.lower_quartile > cycles.low * (1 + noisy_gap);
    if (!predicted.timing || predicted.work.value <= 0) return;
    const Timing& expected = *predicted.timing;
    // Predicted cycles are of the loop's clock with one core busy.
    const Hertz clock = prediction_.loops[predicted.main_loop].result->team.clock;
    cycles = expected.bound == BoundBy::memory ? kernel.seconds.scaled(clock.value)
                                               : cycles.scaled(machine_.clock / team_clock(machine_, team_));
    kernel.cycles_per_cl = cycles.scaled(1 / predicted.work.value);
    if (expected.seconds.value > 0) kernel.predicted_flop_rate = *kernel.analysed.flops / expected.seconds;
    kernel.flops_per_second = rates_of(kernel.analysed.flops->value, kernel.seconds);
    kernel.error = expected.cycles.value / kernel.cycles_per_cl.low - 1;
  }

  void add_total() {
    if (!prediction_.sized || !std::ranges::all_of(jobs_, &Phrase::empty, &JobRecord::failure)) return;
    Distribution total;
    for (const JobRecord& job : jobs_) {
      for (const auto& samples : job.samples) total = total + timing_of(samples, free_issue_).seconds;
    }
    result_.seconds = total;
    const auto& [modelled, seconds, updates_per_second, instructions] = prediction_.total;
    if (!seconds || seconds->value <= 0) return;
    result_.error = seconds->value / total.low - 1;
    if (updates_per_second) result_.updates_per_second = *updates_per_second * seconds->value / total.low;
  }

  void add_conditions() {
    std::vector<TimedSample> samples, reference;
    for (const JobRecord& job : jobs_) {
      if (!job.failure.empty()) continue;
      samples.insert(samples.end(), job.samples.front().begin(), job.samples.front().end());
      reference.insert(reference.end(), job.reference.begin(), job.reference.end());
    }
    if (samples.empty()) return;
    const ProbeTiming timing = timing_of(samples, free_issue_);
    result_.clock = timing.clock;
    result_.crowded = timing.crowded;
    result_.reference_drift = timing_of(reference).drift;

    if (timing.crowded > mostly_crowded) {
      result_.warnings.emplace_back(fmt::format(
          "another hardware thread, perhaps of another virtual machine, used the core during {:.0f}% of the "
          "samples, which can add a third to the time; try again later, or sample for longer",
          100 * timing.crowded));
    }
    std::vector<std::string> noisy;
    for (const KernelMeasurement& kernel : result_.kernels) {
      if (kernel.noisy) noisy.push_back(kernel.name);
    }
    if (noisy.empty()) return;
    result_.warnings.emplace_back(
        fmt::format("the machine was too noisy, or the samples too few, to trust the figures of {}; stop "
                    "other work, or sample for longer with --time",
                    noisy.size() > 3 ? fmt::format("{} kernels", noisy.size()) : joined(noisy, ", ")));
  }

 private:
  Measurement& result_;
  const std::vector<JobRecord>& jobs_;
  const Prediction& prediction_ = result_.prediction();
  const Machine& machine_ = result_.explanation.machine;
  Team team_;
  Cycles free_issue_;
};

Phrase cure_for_signal(int signal) {
  switch (signal) {
    case SIGILL:
      return Phrase::of(
          "this CPU may lack one of its instructions: give <machine> this host's file, from `<command "
          "calibrate>`");
    case SIGKILL:
      return "the system may have run out of memory: use smaller sizes";
    default:
      return "check the sizes, and give it the data that it expects with --setup FILE";
  }
}

}  // namespace

void JobRecord::add(const VisitResult& visit, double scale) {
  samples.resize(visit.samples.size());
  for (std::size_t call = 0; call < samples.size(); ++call) {
    for (TimedSample sample : visit.samples[call]) {
      sample.time *= scale;
      samples[call].push_back(sample);
    }
  }
  reference.insert(reference.end(), visit.reference.begin(), visit.reference.end());
  if (!events.empty()) return;
  events = visit.events;
  for (EventCounts& counts : events) {
    for (auto& [event, count] : counts) count *= scale;
  }
}

bool awaits_free_core(const JobRecord& job, Cycles free_issue) {
  constexpr Seconds spell{0.005};  // Judgements, from a neighbour's pauses on shared virtual machines.
  constexpr double enough_share = 0.3, enough_samples = 100;
  if (!job.failure.empty()) return false;
  bool lacking = false;
  for (const auto& samples : job.samples) {
    const ProbeTiming timing = timing_of(samples, free_issue);
    if (timing.seconds.low > spell.value) return false;
    const double share = 1 - timing.crowded;
    lacking |= share < enough_share && share * timing.samples < enough_samples;
  }
  return lacking;
}

Phrase failure_of(const ChildOutcome& outcome, const std::string& culprit, Seconds time_limit) {
  const std::string said = outcome.message.empty() ? "" : ". It said: " + outcome.message;
  switch (outcome.end) {
    case ChildOutcome::End::finished:
      return {};
    case ChildOutcome::End::threw:
      return outcome.step < 0 ? outcome.message
                              : fmt::format("{} threw an exception: {}", culprit, outcome.message);
    case ChildOutcome::End::timed_out:
      return fmt::format(
          "{} did not return within {}; use smaller sizes, real data (--setup) or a longer --time-limit",
          culprit, readable(time_limit));
    case ChildOutcome::End::signalled:
      return fmt::format("{} crashed ({}); ", culprit, strsignal(outcome.code)) +
             cure_for_signal(outcome.code) + said;
    case ChildOutcome::End::exited:
      break;
  }
  constexpr std::string_view undefined = "undefined symbol: ";
  if (const auto at = outcome.message.rfind(undefined); at != std::string::npos) {
    return Phrase::of(
        "{0} calls {1}, which nothing defines; name its library after <flags> with -L and -l, or define it "
        "in the --setup file",
        culprit, outcome.message.substr(at + undefined.size()));
  }
  return fmt::format("{} ended the process with status {}{}", culprit, outcome.code, said);
}

Measurement summarise(Explanation explanation, const std::vector<JobRecord>& jobs, const Team& team,
                      Cycles free_issue) {
  Measurement result{std::move(explanation)};
  Summariser summariser(result, jobs, team, free_issue);
  for (const KernelPrediction& kernel : result.prediction().kernels) summariser.add_kernel(kernel);
  summariser.add_total();
  summariser.add_conditions();
  return result;
}

}  // namespace cyclecast
