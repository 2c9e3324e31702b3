// Finds the functions that a user means in a file's IR, and reads their loops.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/program/kernel.hpp"

namespace cyclecast {

struct GfortranFacts;

struct FoundKernels {
  std::vector<Kernel> kernels;
  std::vector<int> answers;         // By kernel: which of the names asked for; -1 without names.
  std::vector<std::string> others;  // Functions with loops, for a suggestion.
};

// With names: those functions with all that they call; overloads and template instances give several.
// Without: the functions of `source`, such that each loop is listed once.
[[nodiscard]] FoundKernels find_kernels(const std::filesystem::path& serial_ir,
                                        const std::filesystem::path& source,
                                        const std::vector<std::string>& names,
                                        const GfortranFacts* gfortran = nullptr,
                                        const std::vector<OffloadDirective>& offloads = {});

}  // namespace cyclecast
