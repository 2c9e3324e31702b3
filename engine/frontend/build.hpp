// The compile phase: from a file to its Program.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/frontend/unit.hpp"

namespace cyclecast {

struct Request {
  std::filesystem::path input;
  std::string function;  // Empty: every function with a loop.
  BuildOptions build;
  bool callable = false;  // Keep static functions out of line, so that they can be run.
  // Told the share of a recording's units that is compiled. May be empty, and is called from one thread at a
  // time.
  std::function<void(double done, std::string_view activity)> progress;
};

struct Build {
  Request request;
  Target target;
  std::shared_ptr<const Program> program;
  std::vector<Artefact> artefacts;       // By function; empty if nothing was compiled.
  std::filesystem::path setup;           // Code that fills the arrays for measuring; may be empty.
  std::vector<std::string> setup_flags;  // Those that the workload gives all its sources.
};

// With the functions, in this order, and the commands that compiled them.
[[nodiscard]] Build assembled(const Request& request, const Target& target, Program program,
                              std::vector<CompiledFunction> compiled);

// Both throw InputError.
[[nodiscard]] Build build_program(const Request& request, const Target& target);
// The same, but a function that the compiler specialised for its only caller is compiled again for any size,
// if `sizes` overrides one.
[[nodiscard]] Build build_program(const Request& request, const Target& target, const GivenSizes& sizes);

[[nodiscard]] bool is_specialised_against(const Build& build, const GivenSizes& sizes);

}  // namespace cyclecast
