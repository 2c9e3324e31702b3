#include "validation/port_model/port_fit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "engine/core/core_time.hpp"
#include "engine/frontend/binary/readers.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"

namespace cyclecast {
namespace {

constexpr double agreement = 0.025;  // Within this share, the model stays as it is (a judgement).

// Hardware takes whole cycles, or shares them among a few ports. Anything else keeps three digits.
double tidy_cycles(double cycles) {
  for (const double parts : {1, 2, 3, 4}) {
    const double simple = std::round(cycles * parts) / parts;
    if (std::abs(cycles - simple) <= 0.015 * simple || cycles < 0.05) return std::round(1000 * simple) / 1000;
  }
  const double unit = std::pow(10, 2 - std::floor(std::log10(cycles)));
  return std::round(cycles * unit) / unit;
}

Correction& entry_for(PortModel& model, const PortExperiment& experiment) {
  return experiment.mnemonics.empty() ? model.instructions[experiment.type]
                                      : model.mnemonics[experiment.mnemonics.front()];
}

void set_figure(PortModel& model, const PortExperiment& experiment, double value) {
  const auto entry = [&]() -> Correction& { return entry_for(model, experiment); };
  switch (experiment.figure) {
    case PortFigure::issue_width:
      model.issue_width = int(value);
      break;
    case PortFigure::integer_units:
      model.integer_units = int(value);
      break;
    case PortFigure::scheduler:
      model.scheduler = int(value);
      break;
    case PortFigure::taken_branch:
      model.taken_branch = {value};
      break;
    case PortFigure::latency:
      entry().latency = {value};
      break;
    case PortFigure::ports:
    case PortFigure::front_end:
    case PortFigure::divider_ports:
      break;  // No one number.
    case PortFigure::throughput:
      // A sequenced instruction cannot take more slots than it has time for.
      if (const auto slots = model.correction(experiment.type).slots;
          slots > 4 && *slots > value * model.issue_width)
        entry().slots = std::floor(value * model.issue_width);
      entry().throughput = {value};
      break;
    case PortFigure::slots:
      entry().slots = value;
      if (experiment.type.kind == InstructionKind::nop) entry().ports.emplace();
      break;
    case PortFigure::stalls_loads:
      entry().stalls_loads = {value};
      break;
    case PortFigure::burst_stalls_loads:
      entry().burst_stalls_loads = {value};
      break;

    case PortFigure::store_forwarding:
      model.store_forwarding = {value};
      break;
    case PortFigure::integer_store_forwarding:
      model.integer_store_forwarding = {value};
      break;
    case PortFigure::failed_store_forwarding:
      model.failed_store_forwarding = {value};
      break;
    case PortFigure::misprediction:
      model.misprediction = {value};
      break;
  }
}

class PortFitter {
 public:
  PortFitter(const Target& target, PortModel start, const std::vector<PortExperiment>& experiments)
      : model_(std::move(start)) {
    const ScratchFolder scratch;
    write_atomically(scratch.path() / "ports.s", assembly_of(experiments));
    code_ = read_assembly(scratch.path() / "ports.s", target);
    for (int loop = 0; loop < int(code_.loops.size()); ++loop) {
      if (!code_.loops[loop].is_function) loops_[code_.loops[loop].symbol] = loop;
    }
  }

  PortFit fit(const std::vector<PortExperiment>& experiments) {
    double errors = 0, loops = 0;
    int unconfirmed = 0;
    for (const auto& experiment : experiments) {
      if (!can_predict(experiment)) continue;
      if (error(model_, experiment) > agreement) {
        const bool doubtful = std::ranges::any_of(experiment.loops, &PortLoop::disturbed) &&
                              mean(model_, experiment, std::identity{}) < 0;
        unconfirmed += int(doubtful);
        if (!doubtful) correct(experiment);
        share_with_siblings(experiment);
      }
      errors += error(model_, experiment) * double(experiment.loops.size());
      loops += double(experiment.loops.size());
    }
    return {model_, errors / std::max(1.0, loops), unconfirmed};
  }

 private:
  // Few loops need the pipeline; the bounds decide the others.
  [[nodiscard]] CoreTime predicted(const PortModel& model, const PortExperiment& experiment,
                                   const PortLoop& loop) const {
    const bool bounds_only = experiment.figure != PortFigure::scheduler &&
                             experiment.figure != PortFigure::front_end &&
                             experiment.figure != PortFigure::misprediction;
    return core_time(code_, loops_.at(loop.name), model, {.overhead_only = bounds_only});
  }

  void share_with_siblings(const PortExperiment& experiment) {
    if (experiment.mnemonics.empty() || !model_.mnemonics.contains(experiment.mnemonics.front())) return;
    for (const Mnemonic& sibling : experiment.mnemonics)
      model_.mnemonics[sibling] = entry_for(model_, experiment);
  }

  [[nodiscard]] bool can_predict(const PortExperiment& experiment) const {
    try {
      return std::ranges::all_of(experiment.loops, [&](const PortLoop& loop) {
        return loop.measured.value > 0 && predicted(model_, experiment, loop).total.value > 0;
      });
    } catch (const Unsupported&) {
      return false;
    }
  }

  template <class Measure>
  [[nodiscard]] double mean(const PortModel& model, const PortExperiment& experiment, Measure measure) const {
    double sum = 0;
    for (const auto& loop : experiment.loops)
      sum += measure(std::log(predicted(model, experiment, loop).total / loop.measured));
    return sum / double(experiment.loops.size());
  }
  [[nodiscard]] double error(const PortModel& model, const PortExperiment& experiment) const {
    return mean(model, experiment, [](double excess) { return std::abs(excess); });
  }

  [[nodiscard]] PortModel with(const PortExperiment& experiment, double value) const {
    auto model = model_;
    set_figure(model, experiment, value);
    return model;
  }

  void adopt_if_better(const PortModel& candidate, const PortExperiment& experiment) {
    if (error(candidate, experiment) < error(model_, experiment) - agreement / 2) model_ = candidate;
  }

  // The value at which the predictions are right on average. They rise with it, or with `falls` they fall.
  [[nodiscard]] double balance_point(const PortExperiment& experiment, double low, double high, int steps,
                                     bool falls = false) const {
    for (int step = 0; step < steps; ++step) {
      const double middle = std::sqrt(low * high);
      const bool too_slow = mean(with(experiment, middle), experiment, std::identity{}) > 0;
      (too_slow != falls ? high : low) = middle;
    }
    return std::sqrt(low * high);
  }

  void correct(const PortExperiment& experiment) {
    const auto adopt = [&](double value) { adopt_if_better(with(experiment, value), experiment); };
    switch (experiment.figure) {
      case PortFigure::issue_width:
        return set_figure(model_, experiment, whole_rate(experiment));
      case PortFigure::front_end:
        return choose_front_end(experiment);
      case PortFigure::integer_units:
        return adopt(std::min(12.0, whole_rate(experiment)));
      case PortFigure::scheduler:
        return adopt(2 * std::round(balance_point(experiment, 8, 256, 7, true) / 2));
      case PortFigure::stalls_loads:
      case PortFigure::burst_stalls_loads:
        return adopt(std::round(20 * balance_point(experiment, 0.01, 4, 8)) / 20);
      case PortFigure::divider_ports:
        return share_ports_with_multiplications(experiment);
      case PortFigure::misprediction:
        return adopt(std::round(balance_point(experiment, 1, 100, 10)));
      case PortFigure::ports:
        return choose_ports(experiment);
      case PortFigure::throughput:
        return correct_throughput(experiment);
      case PortFigure::latency: {
        const double latency = balance_point(experiment, 0.02, 1000, 14);
        return adopt(std::abs(latency - std::round(latency)) < std::max(0.25, 0.04 * latency)
                         ? std::round(latency)
                         : tidy_cycles(latency));
      }
      default:
        return adopt(tidy_cycles(balance_point(experiment, 0.02, 1000, 14)));
    }
  }

  // The instructions per cycle of its quickest loop, which does not quite reach the limit.
  [[nodiscard]] double whole_rate(const PortExperiment& experiment) const {
    double reached = 1;
    for (const PortLoop& loop : experiment.loops) reached = std::max(reached, 1 / cycles_each(loop));
    return std::min(std::ceil(reached - 0.25), 64.0);
  }

  // The cycles of each instruction in a loop of independent ones.
  [[nodiscard]] double cycles_each(const PortLoop& loop) const {
    return loop.measured.value / double(code_.loops[loops_.at(loop.name)].instructions.size() - 2);
  }

  // If no throughput is quick enough, LLVM gives the instruction more slots than it has time for.
  void correct_throughput(const PortExperiment& experiment) {
    const double quickest = 1.0 / model_.issue_width;
    if (mean(with(experiment, quickest), experiment, std::identity{}) <= agreement)
      return adopt_if_better(with(experiment, tidy_cycles(balance_point(experiment, quickest, 1000, 14))),
                             experiment);
    const double each = tidy_cycles(std::max(quickest, cycles_each(experiment.loops.front())));
    auto model = with(experiment, each);
    adopt_if_better(model, experiment);
    entry_for(model, experiment).slots = std::max(1.0, std::floor(each * model.issue_width) - 1);
    adopt_if_better(model, experiment);
  }

  void choose_front_end(const PortExperiment& experiment) {
    PortModel best = model_;
    double least = error(model_, experiment) - agreement / 2;
    for (const int width : {0, 4, 5, 6, 8, 9, 12}) {
      for (const int buffer : {0, 12, 28, 64}) {
        if (width == 0 && buffer > 0) break;
        PortModel model = model_;
        model.fetch_width = width;
        model.loop_buffer = buffer;
        if (const double miss = error(model, experiment); miss < least)
          std::tie(best, least) = std::pair(model, miss);
      }
    }
    model_ = best;
  }

  // A divider takes their ports for a few cycles, to start and to deliver its result.
  void share_ports_with_multiplications(const PortExperiment& experiment) {
    constexpr int longest_feed = 8;
    PortDemand demand;
    for (const auto& port : predicted(model_, experiment, experiment.loops.front()).ports) {
      if (port.by_instruction[1] > 0) demand.on.push_back(port.port);
    }
    auto model = model_;
    model.instructions[experiment.type].throughput = model_.correction(experiment.type).throughput;
    for (int busy = 1; busy <= longest_feed && !demand.on.empty(); ++busy) {
      demand.busy = {double(busy)};
      model.instructions[experiment.type].ports = {demand};
      adopt_if_better(model, experiment);
    }
  }

  // Tries each set of the ports that the arithmetic of its loops can use.
  void choose_ports(const PortExperiment& experiment) {
    constexpr std::size_t most_arithmetic_ports = 6;
    const auto ports_of = [&](const PortLoop& loop) {
      std::set<std::string> used;
      for (const auto& port : predicted(model_, experiment, loop).ports) {
        if (port.by_instruction[0] + port.by_instruction[1] > 0) used.insert(port.port);
      }
      return used;
    };
    std::set<std::string> found;
    for (const auto& loop : experiment.loops) found.merge(ports_of(loop));
    const std::vector ports(found.begin(), found.end());
    const auto& alone = experiment.loops.front();
    const double each = cycles_each(alone);
    const auto before = ports_of(alone);
    std::multimap<double, PortModel> candidates;
    for (unsigned chosen = 1; chosen < 1U << std::min(ports.size(), most_arithmetic_ports); ++chosen) {
      PortDemand demand{.busy = {std::max(1.0, std::round(each * std::popcount(chosen)))}};
      for (std::size_t port = 0; port < ports.size(); ++port) {
        if ((chosen >> port & 1) != 0) demand.on.push_back(ports[port]);
      }
      auto model = model_;
      model.instructions[experiment.type].ports = {demand};
      model.instructions[experiment.type].throughput.reset();
      // Timing cannot tell twin ports apart, so ties go to those that the class had.
      const auto kept =
          std::ranges::count_if(demand.on, [&](const auto& port) { return before.contains(port); });
      const double miss = error(model, experiment) - 1e-4 * double(kept);
      candidates.emplace(miss, std::move(model));
    }
    if (!candidates.empty()) adopt_if_better(candidates.begin()->second, experiment);
  }

  PortModel model_;
  MachineCode code_;
  std::map<std::string, int> loops_;  // By function.
};

}  // namespace

PortFit fit_port_model(const Target& target, PortModel start,
                       const std::vector<PortExperiment>& experiments) {
  return PortFitter(target, std::move(start), experiments).fit(experiments);
}

}  // namespace cyclecast
