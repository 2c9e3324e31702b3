// The options of every subcommand that predicts.
#pragma once

#include "cli/command.hpp"
#include "engine/frontend/build.hpp"
#include "engine/machine/machine.hpp"
#include "engine/predict/conditions.hpp"

namespace cyclecast::cli {

struct PredictionOptions {
  std::string input, function, machine, compiler, compile_commands, cache_model, placement, first_touch,
      cores, launch;
  std::vector<std::string> sizes, overrides, branch, mispredict, trips, locality, span, prices;
  std::optional<int> ranks, smt;
  bool cold = false, json = false;

  // All but INPUT and --machine, whose number and need differ between subcommands.
  [[nodiscard]] std::vector<Option> shared();
  // INPUT, --machine and shared().
  [[nodiscard]] std::vector<Option> all(bool machine_required = true);

  [[nodiscard]] Request request(const std::vector<std::string>& compiler_flags) const;
  // With a bar on standard error while a recording compiles.
  [[nodiscard]] Build build(const std::vector<std::string>& compiler_flags, const Machine& chosen,
                            const Conditions& conditions, bool asks_compilers = false) const;
  [[nodiscard]] Conditions conditions(const Machine& chosen) const;
  [[nodiscard]] std::optional<int> stated_cores() const;  // Empty for all, or if none are given.
  // For those who run kernels. Throws InputError.
  void reject_whole_programs() const;
};

}  // namespace cyclecast::cli
