// The loops that calibrate a port model, grouped by the figure that they decide.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "validation/port_model/instruction_set.hpp"

namespace cyclecast {

enum class PortFigure {
  issue_width,
  front_end,  // Its loops: light work of more and more instructions.
  integer_units,
  taken_branch,
  latency,
  throughput,
  slots,
  ports,          // Its loops: the class alone, then beside additions, then beside multiplications.
  divider_ports,  // Its loop: one instruction of the class, then multiplications.
  stalls_loads,
  burst_stalls_loads,
  store_forwarding,
  integer_store_forwarding,
  failed_store_forwarding,
  scheduler,
  misprediction
};

struct PortLoop {
  std::string name, text;  // Of its function.
  CyclesPerTrip measured;
  bool disturbed =
      false;  // Another hardware thread always shared the core, so `measured` is only an upper bound.
};

struct PortExperiment {
  PortFigure figure = PortFigure::latency;
  InstructionClass type;  // As a machine file would name it.
  std::vector<PortLoop> loops;
  std::vector<Mnemonic> mnemonics;  // If any, the figure is theirs and not the class's.
};

// In the order in which they can be decided: each rests only on those before it.
[[nodiscard]] std::vector<PortExperiment> port_experiments(const InstructionSet& set);
[[nodiscard]] std::string assembly_of(const std::vector<PortExperiment>& experiments);

// Precondition: it holds probe_data::size bytes.
void fill_probe_data(std::span<std::byte> data);

}  // namespace cyclecast
