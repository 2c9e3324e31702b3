// What to change, and what it would gain. Every gain is the ratio of two evaluations of the model: on the
// input and machine as they are, and on a changed copy.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/predict/conditions.hpp"
#include "engine/predict/prediction.hpp"

namespace cyclecast {

class Study;

// A change must make something this much faster to be advised.
constexpr double worthwhile_gain = 1.05;

// A figure for one core, and for the team: the full machine, unless the conditions asks for several cores.
template <class Figure>
struct ByTeam {
  Figure one_core{}, team{};
};
using Gain = ByTeam<double>;  // The time before over the time after.

enum class ChangeKind {
  blocking,
  interchange,
  padding,
  fusion,
  vectorisation,
  recurrence,
  divides,
  vector_math,
  non_temporal_stores,
  single_precision,
  first_touch,
  fewer_cores
};

[[nodiscard]] std::string_view name_of(ChangeKind kind);  // As in the JSON: "non-temporal-stores".

struct Proposal {
  ChangeKind kind = ChangeKind::blocking;
  std::string kernel;  // Empty if it concerns the whole input ...
  Position position;   // ... and then the line is 0.
  std::string action;  // One sentence: what to do.
  std::string reason;  // Why that helps or, for an obstacle, what forbids it.
};

struct Change : Proposal {
  Gain gain;         // Of the whole input.
  Gain kernel_gain;  // Of the kernels that it changes.
};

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

struct Advice {
  Prediction prediction;    // On one core.
  int team = 1;             // Cores.
  ByTeam<Seconds> seconds;  // Of the loops that are modelled.
  std::string verdict;

  std::vector<Change> changes;      // The largest gain first.
  std::vector<Proposal> obstacles;  // Changes that would gain, but that a dependence forbids.
  std::vector<Headroom> headroom;   // By kernel.
  std::vector<Upgrade> upgrades;    // The largest gain first.
  Balance balance;
  std::optional<DataFlow> data_flow;  // Of a workload.
  std::vector<std::string> assumptions;
};

[[nodiscard]] Advice advise(const Study& study, const Machine& machine, const Conditions& conditions);

}  // namespace cyclecast
