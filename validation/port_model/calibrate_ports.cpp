#include "validation/port_model/calibrate_ports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "engine/support/error.hpp"
#include "validation/port_model/call_experiments.hpp"
#include "validation/port_model/port_fit.hpp"
#include "validation/timing/buffer.hpp"
#include "validation/timing/clock.hpp"
#include "validation/timing/host.hpp"
#include "validation/timing/sampling.hpp"
#include "validation/timing/shared_object.hpp"

namespace cyclecast {
namespace {

std::unique_ptr<InstructionSet> host_instructions(const Target& target) {
  const Extensions extensions{host_has("avx"), host_has("avx2"), host_has("fma"), host_has("sve")};
  return (target.isa == Isa::x86_64 ? x86_instructions : aarch64_instructions)(target.vector_bits,
                                                                               extensions);
}

std::vector<CallExperiment> host_call_experiments(const InstructionSet& set) {
  std::optional<SharedObject> vector_library;
  try {
    vector_library.emplace("libmvec.so.1");
  } catch (const Unsupported&) {
    return call_experiments(set, [](const std::string&) { return false; });  // Older Arm systems have none.
  }
  return call_experiments(set,
                          [&](const std::string& symbol) { return vector_library->find(symbol) != nullptr; });
}

class PortTimer {
 public:
  PortTimer() { fill_probe_data(data()); }

  [[nodiscard]] std::span<std::byte> data() const { return {buffer_.data(), buffer_.size()}; }

  void add(PortLoop& loop, std::function<void()> prepare = {}) {
    text_ += loop.text;
    loops_.emplace_back(&loop, std::move(prepare));
  }

  // Returns the loops' median spread.
  double time(Seconds budget, const Progress& progress) {
    constexpr std::uint64_t warming_trips = 16;
    constexpr double least_clean_samples = 2.5;  // Three, allowing for rounding.
    const Seconds start = now();
    const auto code = SharedObject::assemble(text_);
    std::vector<Probe> probes;
    for (const auto& [loop, prepare] : loops_) {
      auto* function = code.function<void(std::uint64_t, void*)>(loop->name);
      const auto run = [function, data = buffer_.data()](std::uint64_t trips) { function(trips, data); };
      probes.push_back({run, [run, fill = prepare] {
                          if (fill) fill();
                          run(warming_trips);
                        }});
    }
    const Pin pin;
    const auto timings =
        sample_round_robin(probes, {.budget = budget - (now() - start), .sample = {50e-6}}, progress);
    std::vector<double> spreads;
    for (std::size_t index = 0; index < timings.size(); ++index) {
      loops_[index].first->measured = {timings[index].cycles.low};
      loops_[index].first->disturbed =
          (1 - timings[index].crowded) * timings[index].samples < least_clean_samples;
      spreads.push_back(timings[index].cycles.spread());
    }
    return quantile(spreads, 0.5);
  }

 private:
  Buffer buffer_{probe_data::size};
  std::string text_ = ".text\n";
  std::vector<std::pair<PortLoop*, std::function<void()>>> loops_;
};

// The sampler sees a neighbour only by its pauses. One that never pauses still shows in the empty loop, which
// takes whole cycles on a core of its own.
bool was_always_shared(const std::vector<PortExperiment>& experiments) {
  const double empty = std::ranges::find(experiments, PortFigure::taken_branch, &PortExperiment::figure)
                           ->loops.front()
                           .measured.value;
  constexpr double timing_noise = 0.06;  // Cycles; a judgement.
  return std::abs(empty - std::round(empty)) > timing_noise;
}

}  // namespace

void calibrate_port_model(Machine& machine, Seconds budget, const Progress& progress) {
  constexpr Seconds for_fitting{1};
  const auto set = host_instructions(machine.target);
  auto experiments = port_experiments(*set);
  auto calls = host_call_experiments(*set);

  PortTimer timer;
  for (auto& experiment : experiments) {
    for (auto& loop : experiment.loops) timer.add(loop);
  }
  for (auto& call : calls) {
    const auto fill = [&] { fill_arguments(timer.data(), call); };
    timer.add(call.independent, fill);
    timer.add(call.chained, fill);
  }
  machine.spreads["core"] = timer.time(budget - for_fitting, progress);

  const bool shared = was_always_shared(experiments);
  for (auto& experiment : experiments) {
    for (auto& loop : experiment.loops) loop.disturbed = loop.disturbed || shared;
  }

  auto fit = fit_port_model(machine.target, machine.core, experiments);
  for (const auto& call : calls) {
    const CallPrice price = price_of(call);
    auto& listed = fit.model.calls.try_emplace(call.key, price).first->second;
    if (!(shared || call.independent.disturbed) || price.throughput < listed.throughput) listed = price;
  }
  if (fit.unconfirmed > 0) {
    auto& provenance = machine.provenance[FigureGroup::core];
    provenance.standing = Standing::estimated;
    provenance.source +=
        fmt::format("; another thread shared the core, so {} figures are unconfirmed", fit.unconfirmed);
  }
  machine.core = std::move(fit.model);
  machine.residuals["core"] = fit.residual;
}

}  // namespace cyclecast
