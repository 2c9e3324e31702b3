// How often each block of machine code runs in one call, from the code's own counters and guards.
//
// The integer skeleton is followed from the function's entry, with the sizes known, the arrays far apart and
// the data unknown. A guard on known values is decided; a branch on data splits the count. A loop is followed
// for three trips, which give each counter's closed form and so the trip that leaves. If the trips take the
// same ways, one stands for all; if not, as in a triangle, an even sample does. So the cost does not grow
// with the sizes.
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
};

// What only the data knows.
class Guide {
 public:
  virtual ~Guide() = default;
  // By edge of a block whose test is unknown: the share that takes it. None takes the exit of a loop that
  // data ends.
  [[nodiscard]] virtual std::vector<double> shares(int frame, int block) = 0;
  // How many tests of data a loop makes until one ends it; empty if none does.
  [[nodiscard]] virtual std::optional<double> tests_until_exit(int frame, int loop) = 0;
};

// All by the skeleton's numbers.
struct BlockCounts {
  std::vector<double> blocks, edges;
  std::vector<double> unfollowed_calls;  // Of code that is not at hand.
  std::vector<double> call_bytes;        // In all that a call of memcpy or memset moves; NaN if data decides.
  std::vector<bool> on_data;             // By block: data decided its branch.
  std::vector<bool> uncounted;  // By loop: nothing says how often it repeats, so its counts mean nothing.
};

[[nodiscard]] BlockCounts count_blocks(const Skeleton& skeleton, const Entry& entry, Guide& guide);

}  // namespace cyclecast::control
