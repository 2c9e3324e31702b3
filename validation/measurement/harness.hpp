// A loop of an assembly file has no signature to call it by, so it runs inside a function of ours: its
// instructions as they are, but for the exit test, which becomes a count of trips.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/machine/target.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

struct RegisterValue {
  std::int64_t offset = 0;
  std::int64_t arenas = 0;  // Plus this many times the arena's address.
};

struct Harness {
  // Defines `void harness(const std::int64_t* registers, const void* reals)`.
  std::string text;
  std::vector<RegisterValue> registers;  // By Register; they point each stream at its own part of the arena.
  std::int64_t arena_bytes = 0;
};

// Throws Unsupported for a loop that needs data, sizes or other code to run.
[[nodiscard]] Harness harness_for(const MachineCode& code, int loop, const Target& target,
                                  std::int64_t trips);

// What the loop's streams move on by in one trip, together.
[[nodiscard]] std::int64_t bytes_per_trip(const MachineLoop& loop);

}  // namespace cyclecast
