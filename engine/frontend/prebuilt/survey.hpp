// What a function's code does with given arguments, on all its ways.
#pragma once

#include <map>
#include <set>

#include "engine/counting/starting_point.hpp"
#include "engine/frontend/binary/elf_file.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

struct Survey {
  // Of an array or an object.
  struct Reach {
    std::optional<std::int64_t> lowest_moving;  // The first byte that a loop goes through.
    int element_bytes = 0;                      // Of that access.
  };

  // Unknown integers that a loop loads from an array: so many bytes, `member` bytes into each slot.
  struct Column {
    std::uint64_t array = 0, slot_bytes = 0, member = 0;
    int bytes = 0;
    std::set<int> loops;  // Those that it moves with.
  };

  std::uint64_t digest = 0;       // Of all known addresses, lengths and comparisons.
  std::uint64_t gaps_digest = 0;  // Of the distances to the ends of loops, unless they lie between arrays.
  std::map<std::uint64_t, Reach> reached;  // By start.
  std::map<std::uint64_t, int> missed;     // By address: the bytes of unknown integers that rest there.
  std::vector<Column> columns;
  std::set<int> counted_loops;  // Known values can end them. These two are the skeleton's numbers.
  std::set<int> long_copies;
};

// Of the global, or of the region that a pointer was given. Empty for the function's own memory.
[[nodiscard]] std::optional<std::uint64_t> start_of_holder(std::uint64_t address, const ElfFile& file);

[[nodiscard]] Survey survey_of(const control::Skeleton& skeleton, const MachineCode& code,
                               const ElfFile& file, control::Entry entry);

// How often its busiest block runs, with even odds for what data decides.
[[nodiscard]] double busiest_count(const control::Skeleton& skeleton, const control::Entry& entry);

}  // namespace cyclecast
