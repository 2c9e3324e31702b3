// What the compile phase is asked for, and what it gives.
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
  bool callable = false;        // Keep static functions out of line, so that they can be run.
  GivenSizes labels;            // For a recording whose macros follow them.
  bool asks_compilers = false;  // A recording's artefacts are needed, so stored code will not do.
  // Told the share of a recording's units that is compiled. May be empty, and is called from one thread at a
  // time.
  std::function<void(double done, std::string_view activity)> progress;
};

struct Build {
  Request request;
  Target target;
  std::shared_ptr<const Program> program;
  std::vector<Artefact> artefacts;             // By function; empty if nothing was compiled.
  std::vector<std::filesystem::path> sources;  // By function; empty for assembly.
  std::filesystem::path setup;                 // Code that fills the arrays for measuring; may be empty.
  std::vector<std::string> setup_flags;        // Those that the workload gives all its sources.
};

// With the functions, in this order, and the commands that compiled them.
[[nodiscard]] Build assembled(const Request& request, const Target& target, Program program,
                              std::vector<CompiledFunction> compiled);

}  // namespace cyclecast
