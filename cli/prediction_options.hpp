// The options of every subcommand that predicts.
#pragma once

#include "cli/command.hpp"
#include "engine/frontend/build.hpp"
#include "engine/predict/conditions.hpp"

namespace cyclecast::cli {

struct PredictionOptions {
  std::string input, function, machine, compiler, compile_commands, cache_model, placement, first_touch;
  std::vector<std::string> sizes, overrides, branch, mispredict, trips, locality, span, prices;
  std::optional<int> cores;
  bool cold = false, json = false;

  // All but INPUT and --machine, whose number and need differ between subcommands.
  [[nodiscard]] std::vector<Option> shared();
  // INPUT, --machine and shared().
  [[nodiscard]] std::vector<Option> all(bool machine_required = true);

  [[nodiscard]] Request request(const std::vector<std::string>& compiler_flags) const;
  [[nodiscard]] Conditions conditions() const;
};

}  // namespace cyclecast::cli
