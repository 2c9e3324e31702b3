// How an innermost loop would run if the machine's accelerator were used.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/model/offload.hpp"

namespace cyclecast {

// Accesses of one array that lie close together.
struct ArrayRequest {
  int array = 0;  // In the pass.
  bool stores = false, is_indexed = false;
  Bytes sectors, used;  // In all: what the cache moves for it, and what the threads use of that.
  // From thread to thread, and from the array's start; and the outer strides, which must be equal for two
  // kernels to meet an element in the same thread.
  std::vector<std::int64_t> strides;
  std::int64_t first = 0, last = 0;
  Bytes extent;      // That one entry into the nest touches.
  std::string name;  // As the source has it.
};

// Amounts are for all repeats of its call.
struct DeviceShare {
  bool on_device = false;
  bool is_directed = false;  // By offload directives.
  int nest = 0;              // The loop of its kernel that starts its launch or, on the host, its nest.
  Position place;            // Of that loop.
  double grids = 0;          // Entries into that loop.
  double launches = 0, results = 0;
  Launch launch = Launch::queued;
  double threads = 0, waits = 0, atomics = 0;  // As in a DeviceLoop.
  std::vector<ArrayRequest> requests;
};

}  // namespace cyclecast
