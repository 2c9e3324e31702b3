#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cyclecast {

// The Fortran sources in these folders that define the modules `source` uses, in an order that compiles.
[[nodiscard]] std::vector<std::filesystem::path> module_sources(
    const std::filesystem::path& source, const std::vector<std::filesystem::path>& folders);

// An MPI library's module suits only the compiler that built it. This gives flang one made of its mpif.h,
// which is sought in `folders`: it writes sources into `scratch`, which must be searched first for headers.
// Returns the module's source, if there is such a header.
std::optional<std::filesystem::path> write_mpi_module(const std::vector<std::filesystem::path>& folders,
                                                      const std::filesystem::path& scratch);

// Itself, not through another module.
[[nodiscard]] bool uses_module(const std::filesystem::path& source, const std::string& name);

}  // namespace cyclecast
