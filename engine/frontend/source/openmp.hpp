// Gives kernels, which are read without OpenMP, the directives that a second compilation with it shows.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "engine/program/kernel.hpp"

namespace cyclecast {

class OpenMpSource {
 public:
  // Without IR, the source has no directives.
  explicit OpenMpSource(const std::optional<std::filesystem::path>& openmp_ir);

  // Fills the kernel's regions, and its loops' `sharing` and `region`.
  void add_directives(Kernel& kernel) const;

 private:
  struct Module;
  std::shared_ptr<Module> module_;  // Null without directives.
};

}  // namespace cyclecast
