// Finding and loading machines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/machine/machine.hpp"
#include "engine/support/diagnostic.hpp"

namespace cyclecast {

// The shipped machines, sorted.
[[nodiscard]] std::vector<std::string> catalogue_names();

[[nodiscard]] std::vector<std::string> accelerator_names();

// `overrides` are KEY=VALUE, in the keys of a machine file. Throws InputError.
[[nodiscard]] Machine load_machine(const std::string& name_or_path,
                                   const std::vector<std::string>& overrides = {});

// Each has a name of its own, though two files may give theirs the same. An accelerator's name stands for
// that device on the first CPU, and a CPU that has one is listed once more, at the end, as that device.
[[nodiscard]] std::vector<Machine> load_machines(const std::vector<std::string>& names_or_paths,
                                                 const std::vector<std::string>& overrides);

// The same checks, without rereading any file: for sweeps and what-ifs.
[[nodiscard]] Machine overridden(Machine machine, const std::vector<std::string>& overrides);

// It was scored against measurements, and no figure has changed since.
[[nodiscard]] bool has_validated_accelerator(const Machine& machine);

[[nodiscard]] Provenance provenance_of(const Machine& machine, FigureGroup group);

// Which of the CPU's figures are estimates, and which were overridden.
[[nodiscard]] Diagnostics machine_assumptions(const Machine& machine);

}  // namespace cyclecast
