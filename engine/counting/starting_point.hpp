// What the counting of blocks knows before it starts.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/program/control.hpp"

namespace cyclecast::control {

// Where things are taken to lie. Objects and globals keep the integers that the code stores in them; arrays
// do not.
constexpr std::uint64_t region_bytes = std::uint64_t{1} << 44;
constexpr std::uint64_t stack_start = 8 * region_bytes, first_allocation = 16 * region_bytes,
                        first_object = std::uint64_t{1} << 60, first_array = std::uint64_t{1} << 61;

// Slot i of the array at `address` holds first + i * step, `member` bytes in: row pointers, or rows' starts.
struct Table {
  std::uint64_t address = 0, slot_bytes = 8, member = 0;
  std::uint64_t first = 0, step = 0;
  std::uint64_t bytes = region_bytes / 2;
};

// What a call whose code is not at hand returns, or writes through one of its arguments.
struct Delivery {
  int frame = 0, site = 0;
  int argument = -1;  // -1 for its result.
  std::int64_t offset = 0;
  int bytes = 8;
  std::uint64_t bits = 0;
  bool replaces_default = false;
};

class Watcher;

enum class Walk {
  counted,
  // These take both ways of every branch and two trips of every loop, so their counts mean nothing. Where
  // ways meet, what the first or the last one brought goes on.
  survey_first,
  survey_last
};

// What is known when the function is entered, with the stack pointer at stack_start.
struct Entry {
  struct Stored {
    std::uint64_t address = 0;
    int bytes = 8;
    std::uint64_t bits = 0;
  };
  std::vector<std::pair<Slot, std::uint64_t>> registers;
  std::vector<Stored> memory;
  std::vector<Table> tables;
  std::vector<Delivery> deliveries;
  int team = 1;
  double effort = 1;  // The share of the usual limit on what is followed.
  Watcher* watcher = nullptr;
  Walk walk = Walk::counted;
};

}  // namespace cyclecast::control
