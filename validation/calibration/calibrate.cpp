#include "validation/calibration/calibrate.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/machine/catalogue.hpp"
#include "engine/machine/machine_keys.hpp"
#include "engine/support/quantities.hpp"
#include "validation/calibration/fit.hpp"
#include "validation/calibration/recorder.hpp"
#include "validation/calibration/system_costs.hpp"
#include "validation/port_model/calibrate_ports.hpp"

namespace cyclecast {
namespace {

struct CalibrationBudget {
  Seconds loops, threads, ports;

  [[nodiscard]] Seconds total() const { return loops + threads + ports; }
};

CalibrationBudget budget_for(Effort effort) {
  if (effort == Effort::quick) return {{6}, {0.6}, {5}};
  return {{56}, {4}, {35}};
}

// A catalogue machine with the same core is the starting point for what timing cannot settle.
void start_from_relative(Machine& machine) {
  for (const std::string& name : catalogue_names()) {
    const Machine relative = load_machine(name);
    if (relative.target.cpu != machine.target.cpu) continue;
    machine.target.gcc_cpu = relative.target.gcc_cpu;
    machine.core = relative.core;
    machine.provenance[FigureGroup::core] = provenance_of(relative, FigureGroup::core);
    if (relative.caches.size() != machine.caches.size()) return;
    for (std::size_t level = 0; level < machine.caches.size(); ++level) {
      machine.caches[level].overlap = relative.caches[level].overlap;
      machine.caches[level].duplex = relative.caches[level].duplex;
      machine.caches[level].victim = relative.caches[level].victim;
    }
    return;
  }
}

void state_provenance(Machine& machine, Effort effort) {
  using enum FigureGroup;
  const std::string command = effort == Effort::quick ? "cyclecast calibrate --quick" : "cyclecast calibrate";
  for (const FigureGroup group : {clock, links, memory, latency, refinements, peak, threads, core}) {
    machine.provenance[group] = {Standing::measured, command};
  }
  for (const FigureGroup group : {topology, caches}) {
    machine.provenance[group] = {Standing::measured, "hwloc, within the affinity mask"};
  }
}

double to_digits(double value, int digits) { return *finite_number(fmt::format("{:.{}g}", value, digits)); }

struct KeyRounder {
  static constexpr int digits = 4;

  void operator()(const MachineKey::Number& number) const {
    *number.value = to_digits(*number.value, digits - 1);
  }
  void operator()(const MachineKey::Measure& measure) const {
    if (measure.dimension != dimension_of(Bytes{})) *measure.value = to_digits(*measure.value, digits);
  }
  void operator()(const MachineKey::Mix& mix) const {
    for (double* rate : mix.values) *rate = to_digits(*rate, digits);
  }
  void operator()(const auto& /*exact*/) const {}
};

}  // namespace

Machine rounded(Machine machine) {
  for (const MachineTable& table : tables_of(machine)) {
    for (const MachineKey& key : table.keys) std::visit(KeyRounder{}, key.target);
  }
  for (auto* shares : {&machine.spreads, &machine.residuals}) {
    for (auto& [name, share] : *shares) share = std::round(1000 * share) / 1000;
  }
  return machine;
}

Machine uncalibrated_host() {
  Machine machine = outline_of(host(), host_target());
  start_from_relative(machine);
  return machine;
}

Machine calibrate(const std::string& name, Effort effort, const Progress& progress) {
  const CalibrationBudget budget = budget_for(effort);
  const double after_threads = budget.threads / 2 / budget.total();
  const double after_loops = after_threads + budget.loops / budget.total();
  Machine machine = uncalibrated_host();
  machine.name = name;
  state_provenance(machine, effort);

  record_team_costs(machine, budget.threads / 2,
                    part_of(progress, 0, after_threads, "OpenMP forks and barriers"));
  const bool has_fma = machine.target.isa == Isa::aarch64 || host_has("fma");
  const Recording recording =
      record(machine, experiments_for(machine, has_fma), budget.loops,
             part_of(progress, after_threads, after_loops, "caches, memory and peak rates"));
  machine = fitted(machine, recording);
  calibrate_port_model(machine, budget.ports,
                       part_of(progress, after_loops, 1 - after_threads, "instructions and math calls"));
  // A second look, since a hypervisor moves cores closer together and further apart.
  record_team_costs(machine, budget.threads / 2,
                    part_of(progress, 1 - after_threads, 1, "OpenMP forks and barriers"));
  machine.system = measured_system_costs();
  return rounded(machine);
}

}  // namespace cyclecast
