// The compile phase for one source file.
#pragma once

#include "engine/frontend/compiled.hpp"

namespace cyclecast {

// With no function named, every function with a loop. Throws InputError.
[[nodiscard]] std::vector<CompiledFunction> compile_functions(const std::filesystem::path& source,
                                                              const std::vector<std::string>& functions,
                                                              const BuildOptions& options,
                                                              const Target& target, bool callable);

// The functions with these symbols, in their order, each without the callees that a recording lists apart.
// One without loops gets a loop of one trip, which is charged for its code. Throws InputError.
[[nodiscard]] std::vector<CompiledFunction> compile_own_code(const std::filesystem::path& source,
                                                             const std::vector<std::string>& symbols,
                                                             const BuildOptions& options,
                                                             const Target& target);

}  // namespace cyclecast
