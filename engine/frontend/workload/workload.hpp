// A workload file: an ordered list of calls that bind arguments to named arrays.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/program/program.hpp"

namespace cyclecast {

// Where a call's function is, and its own flags.
struct Callee {
  std::filesystem::path source;
  std::string function;
  std::vector<std::string> flags;
};

struct Workload {
  Program program;              // Without functions, which the compilers supply.
  std::vector<Callee> callees;  // By call.
  std::string compiler;
  std::vector<std::string> flags;
  std::filesystem::path setup;  // For measuring; may be empty.
};

// With `only` given, just the calls of that name or to that function. Throws InputError.
[[nodiscard]] Workload read_workload(const std::filesystem::path& file, const std::string& only = {});

}  // namespace cyclecast
