// What bounds an input, and what other hardware would give.
#pragma once

#include <optional>
#include <vector>

#include "engine/advice/subject.hpp"

namespace cyclecast {

// How far a kernel is from the time that no change of the same arithmetic on the same arrays can beat.
struct Headroom {
  std::string kernel;
  Position position;
  double share = 0;                       // Of the time on one core.
  Gain distance;                          // Its time over that bound's.
  ByTeam<std::string> bound;              // "peak arithmetic", "L3 bandwidth", "memory bandwidth".
  std::optional<FlopsPerByte> intensity;  // Per byte to and from memory, for the team; empty without any.
};

struct Upgrade {
  std::string resource;  // That is doubled: "clock", "L2 bandwidth", "L3 size", "cores".
  Gain gain;
};

struct Balance {
  FlopsPerByte machine;  // The team's peak arithmetic over its memory bandwidth.
  std::optional<FlopsPerByte> input;
  // With twice the cores or twice the clock and the same memory: the last cache's size that halves the
  // memory traffic, and so restores today's balance. Empty if only holding all the data would.
  std::optional<Bytes> restoring_cache;
  std::string sentence;
};

// Which call hands which array to which.
struct DataFlow {
  struct Node {
    std::string name;  // Of a call; several may share it.
    double share = 0;  // Of the time on one core.
  };
  struct Edge {
    int from = 0, to = 0;  // Nodes: the last to write the array, and one that reads it.
    std::string array;
    Bytes bytes;
    bool next_pass = false;  // It is read in the next pass over the workload, so `to` is not after `from`.
  };

  std::vector<Node> nodes;  // In the order of the calls.
  std::vector<Edge> edges;
  // The share of the time that would go if every array that one call hands to another stayed in L1.
  ByTeam<double> between_kernels;
  std::string sentence;
};

[[nodiscard]] std::vector<Headroom> headroom_of(const AdviceSubject& subject);  // By kernel.
[[nodiscard]] std::vector<Upgrade> upgrades_of(const Baseline& baseline);
[[nodiscard]] Balance balance_of(const Baseline& baseline);
[[nodiscard]] DataFlow data_flow_of(const AdviceSubject& workload);

}  // namespace cyclecast
