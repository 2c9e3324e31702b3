#include "engine/predict/prediction.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/predict/estimates.hpp"
#include "engine/predict/extras.hpp"

namespace cyclecast {
namespace {

BoundBy bound_of(const Bottleneck& bottleneck, const Ecm& ecm) {
  using Kind = Bottleneck::Kind;
  if (bottleneck.kind == Kind::arithmetic) return BoundBy::core;
  if (bottleneck.kind == Kind::synchronisation) return BoundBy::synchronisation;
  if (bottleneck.kind == Kind::link && bottleneck.link + 1 == ecm.transfers.size()) return BoundBy::memory;
  // Where transfers do not overlap, the largest term need not be the one that a user can do most about.
  const CyclesPerCl transfers = std::accumulate(ecm.transfers.begin(), ecm.transfers.end(), CyclesPerCl{});
  const CyclesPerCl waiting = std::min(transfers, ecm.total - ecm.non_overlapping);
  if (bottleneck.kind == Kind::loads_and_stores && waiting < ecm.non_overlapping) return BoundBy::core;
  constexpr double telling_share = 0.15;  // A judgement; it picks a word and changes no time.
  return ecm.transfers.back() > ecm.total * telling_share ? BoundBy::memory : BoundBy::cache;
}

std::vector<LinkUse> link_uses(const Traffic& traffic, Iterations iterations, const Machine& machine) {
  std::vector<LinkUse> links;
  links.reserve(traffic.size());
  for (std::size_t link = 0; link < traffic.size(); ++link) {
    const auto each = [&](Bytes all) {
      return iterations.value > 0 ? all / iterations : BytesPerIteration{};
    };
    links.push_back({machine.link_name(link), each(traffic[link].in()), each(traffic[link].out())});
  }
  return links;
}

OrUnknown<LoopResult> loop_result(const PlannedLoop& loop, const Traffic& traffic, const PlanTraffic& all) {
  if (!loop.core) return loop.core.unknown();
  if (const auto& unknown = all.unknown(loop.site)) return *unknown;
  const Machine& machine = all.machine;
  const LoopWork& work = loop.core->work;
  std::vector<LinkUse> links = link_uses(traffic, work.iterations, machine);
  if (!loop.runs()) {
    return LoopResult{*loop.core,
                      traffic,
                      std::move(links),
                      {.transfers = std::vector<CyclesPerCl>(traffic.size())},
                      {.clock = machine.clock}};
  }
  Ecm alone = ecm(machine, work, traffic, traffic.size());
  TeamTime team = team_time(machine, work, traffic, all.conditions.team);
  if (team.evasion > 0)
    links = link_uses(really_moved(machine, traffic, team.evasion), work.iterations, machine);
  Timing timing{team.total, team.total * (work.iterations / work.per_cl) / team.clock, team.bottleneck,
                bound_of(team.bottleneck, alone), loop.core->instructions};
  return LoopResult{*loop.core,       traffic,         std::move(links),
                    std::move(alone), std::move(team), std::move(timing)};
}

Timing summed_timing(const std::vector<LoopPrediction>& loops, const KernelPrediction& kernel) {
  const Timing& main = loops[kernel.main_loop].result->timing;
  Timing sum{.bottleneck = main.bottleneck, .bound = main.bound};
  for (const int i : kernel.loops) {
    sum.cycles += kernel.weight_of(loops[i]) * loops[i].result->timing.cycles;
    sum.seconds += loops[i].seconds();
    sum.instructions += loops[i].result->timing.instructions;
  }
  return sum;
}

KernelPrediction kernel_of(std::vector<int> members, const std::vector<LoopPrediction>& loops,
                           const Plan& plan) {
  KernelPrediction kernel{.name = plan.program->calls[loops[members.front()].site.call].name,
                          .loops = std::move(members)};
  kernel.main_loop = std::ranges::max(kernel.loops, {}, [&](int i) { return loops[i].seconds(); });
  bool known = true;
  double calls = 0;
  std::map<int, Cls> largest;  // By call: the work of its largest loop so far.
  for (const int i : kernel.loops) {
    const int call = loops[i].site.call;
    if (!largest.contains(call))
      calls += static_cast<double>(plan.calls[call].count) * plan.calls[call].weight;
    const Cls more = std::max(Cls{}, loops[i].work() - largest[call]);
    largest[call] += more;
    kernel.work += more;
    known = known && loops[i].modelled() && plan.calls[call].known;
  }
  kernel.calls = std::llround(calls);
  if (known) kernel.timing = summed_timing(loops, kernel);
  return kernel;
}

// In the order of their first calls.
std::vector<KernelPrediction> kernels_of(const std::vector<LoopPrediction>& loops, const Plan& plan) {
  std::map<std::string_view, std::size_t> by_name;
  std::vector<std::vector<int>> groups;
  for (int i = 0; i < std::ssize(loops); ++i) {
    const auto [place, is_new] =
        by_name.try_emplace(plan.program->calls[loops[i].site.call].name, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(i);
  }
  std::vector<KernelPrediction> kernels;
  kernels.reserve(groups.size());
  for (std::vector<int>& members : groups) kernels.push_back(kernel_of(std::move(members), loops, plan));
  return kernels;
}

bool all_known(const std::vector<LoopPrediction>& loops, const Diagnostics& diagnostics) {
  return std::ranges::all_of(loops, &LoopPrediction::modelled) && !has_unknown(diagnostics);
}

Total total_of(const std::vector<LoopPrediction>& loops, Seconds sum, const Diagnostics& diagnostics,
               const Plan& plan) {
  if (!plan.sized) return {};
  if (!all_known(loops, diagnostics)) return {sum};
  double instructions = 0;
  for (const LoopPrediction& loop : loops) instructions += loop.result->timing.instructions;
  return {sum, sum, plan.updates && sum.value > 0 ? std::optional(*plan.updates / sum.value) : std::nullopt,
          instructions};
}

}  // namespace

std::string_view name_of(BoundBy bound) {
  constexpr std::array names{"core", "cache", "memory", "synchronisation"};
  return names.at(static_cast<std::size_t>(bound));
}

FlopsPerSecond LoopResult::flop_rate() const {
  return timing.seconds.value > 0 ? core.work.flops * core.work.iterations / timing.seconds
                                  : FlopsPerSecond{};
}

bool Prediction::complete() const { return all_known(loops, diagnostics); }

std::optional<double> Prediction::share_of(const KernelPrediction& kernel) const {
  if (!kernel.timing || !takes_time()) return {};
  return kernel.timing->seconds / *total.seconds;
}

Prediction evaluate(const PlanTraffic& traffic) {
  const Plan& plan = traffic.plan;
  std::vector<LoopPrediction> loops;
  loops.reserve(plan.loops.size());
  for (std::size_t i = 0; i < plan.loops.size(); ++i) {
    const PlannedLoop& loop = plan.loops[i];
    loops.push_back({loop.site, loop_result(loop, traffic.as_asked()[i], traffic), loop.diagnostics});
  }
  std::vector<KernelPrediction> kernels = kernels_of(loops, plan);
  std::vector<TimedExtra> extras = timed(plan.extras, traffic.machine, traffic.conditions.team);
  Seconds sum = seconds_of(extras);
  for (const LoopPrediction& loop : loops) sum += loop.seconds();
  Diagnostics diagnostics = plan.diagnostics;
  add_once(diagnostics, verdict_on_estimates(loops, sum));
  const Total total = total_of(loops, sum, diagnostics, plan);
  return {.program = plan.program,
          .machine = traffic.machine.name,
          .cores = traffic.conditions.team.cores,
          .sizes = plan.sizes,
          .sized = plan.sized,
          .loops = std::move(loops),
          .kernels = std::move(kernels),
          .total = total,
          .diagnostics = std::move(diagnostics),
          .extras = std::move(extras),
          .ranks = traffic.conditions.team.ranks};
}

Prediction evaluate(const Plan& plan, const Machine& machine, const Conditions& conditions) {
  return evaluate(PlanTraffic(plan, machine, conditions));
}

}  // namespace cyclecast
