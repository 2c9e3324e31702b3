// Decodes the functions of an ELF file: instructions from MC's disassembler, names from symbols and
// relocations, source positions from DWARF.
#pragma once

#include <filesystem>
#include "engine/frontend/binary/debug_info.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

// That function and all of the file that it can reach, but for the system's libraries. Without debug
// information, an instruction's "file" is its function, and its "line" its distance from the start in bytes.
[[nodiscard]] MachineCode read_function(const ElfFile& file, DebugInfo& debug, const ElfFunction& function,
                                        const Target& target);

[[nodiscard]] bool has_loop(const ElfFile& file, const ElfFunction& function, const Target& target);

// Throws InputError.
[[nodiscard]] std::unique_ptr<llvm::MemoryBuffer> contents_of(const std::filesystem::path& file);

}  // namespace cyclecast
