// Which program compiles.
#pragma once

#include <string>

#include "engine/frontend/toolchain/database.hpp"
#include "engine/machine/target.hpp"
#include "engine/support/diagnostic.hpp"

namespace cyclecast::toolchain {

#ifdef __aarch64__
inline constexpr Isa host_isa = Isa::aarch64;
#else
inline constexpr Isa host_isa = Isa::x86_64;
#endif

struct Driver {
  std::string program;
  bool is_gcc = false;
  Flags flags;  // Those that an MPI wrapper adds.
};

// The one that belongs to the LLVM we link, so that we can read its IR. Throws InputError.
[[nodiscard]] std::string llvm_compiler(Language language);

// The compiler that the user asks for, or its cross compiler; with none, LLVM's. Throws InputError.
[[nodiscard]] Driver wanted_driver(const std::string& wanted, Language language, const Target& target);

// The build's compiler, or the nearest that is installed. A database that was found chooses only among the
// well-known compilers on the PATH, whatever program it names.
[[nodiscard]] Driver recorded_driver(const RecordedCommand& recorded, Language language, const Target& target,
                                     Diagnostics& assumptions);

[[nodiscard]] bool is_intel(const std::string& compiler);
// Whether its flags are neither gcc's nor clang's.
[[nodiscard]] bool needs_stand_in(const std::string& compiler);

}  // namespace cyclecast::toolchain
