// A function that is known by its machine code alone. Its loop nests are found once its sizes have values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/program/emitted.hpp"
#include "engine/program/kernel.hpp"

namespace cyclecast {

// An innermost loop with its versions, or a long memcpy or memset.
struct ListedLoop {
  std::string function;
  Position position;
};

struct BinaryLoop {
  Position position;
  int listed = 0;  // Its own, or the first one inside it.
  // These three are guesses from its instructions, without their addresses.
  int element_bytes = 8;
  double iterations = 1;      // Per trip.
  bool is_remainder = false;  // Another version does more of them.
  bool is_retry =
      false;  // It only repeats an atomic update that another thread disturbed, and so is no loop.
};

struct BinaryArray {
  std::uint64_t address = 0, bytes = 0;  // Of a global.
  int record_bytes = 0;                  // Of its declared elements; 0 if not known.
  std::string row_size;                  // Of the rows that a table points to: the size that spaces them.
};

// The size that an array of rows' starts or lengths has in the place of a loop's mean trips.
struct RowLength {
  std::string size;
  int loop = 0;
};

struct BinaryFunction {
  Kernel signature;                 // It has no loops.
  Emitted emitted;                  // No block has an owner.
  std::vector<BinaryArray> arrays;  // By the signature's.
  std::vector<RowLength> row_lengths;
  std::vector<ListedLoop> listed;
  std::vector<BinaryLoop> loops;  // By the skeleton's, as are the calls.
  std::vector<int> listed_calls;  // -1 unless it is a long copy.
};

}  // namespace cyclecast
