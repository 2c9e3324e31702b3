// How often each block of machine code runs in one call, from the code's own counters and guards.
//
// The integer skeleton is followed from the function's entry, with the sizes known, the arrays far apart and
// the data unknown. A guard on known values is decided; a branch on data splits the count. A loop is followed
// for three trips, which give each counter's closed form and so the trip that leaves. If the trips take the
// same ways, one stands for all; if not, as in a triangle, an even sample does. So the cost does not grow
// with the sizes.
#pragma once

#include "engine/counting/starting_point.hpp"

namespace cyclecast::control {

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
  double largest_block = 0;     // The bytes of the largest allocation.
  bool gave_up = false;         // It took too long, so some loops are uncounted.
};

[[nodiscard]] BlockCounts count_blocks(const Skeleton& skeleton, const Entry& entry, Guide& guide);

}  // namespace cyclecast::control
