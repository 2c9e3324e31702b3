// Which function of a binary a user means.
#pragma once

#include <span>

#include "engine/frontend/binary/elf_file.hpp"

namespace cyclecast {

struct FunctionInFile {
  const ElfFile* file = nullptr;
  const ElfFunction* function = nullptr;
};

// With no name, the only one that has loops if `may_guess`. Throws InputError, which lists those that have.
[[nodiscard]] FunctionInFile chosen_function(std::span<const std::unique_ptr<ElfFile>> files,
                                             const std::string& input, const std::string& name,
                                             bool may_guess, const Target& target);

}  // namespace cyclecast
