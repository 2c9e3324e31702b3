// Variants of a code on several machines, each on one core and on a team.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/explore/exhibit.hpp"
#include "engine/predict/conditions.hpp"

namespace cyclecast {

struct Variant {
  std::string name;
  Request request;
  std::vector<BuildOptions> builds;  // By machine, in place of the request's; may be empty.
};

struct ComparedRun {
  int cores = 1;
  std::optional<Seconds> seconds;  // Withheld if a loop is not modelled.
  std::optional<double> updates_per_second;
  // On a team of the same kind: over the first variant on the first machine, and on this machine.
  std::optional<double> speed_up, speed_up_here;
  // Those behind the largest share of the time; empty if there is none.
  std::string bottleneck;
  std::optional<BoundBy> bound;
  Range range;                                 // Of `seconds`.
  std::optional<Ends<double>> speed_up_range;  // Errors that both sides share cancel in it.
};

struct ComparedCase {
  std::string variant, machine;
  Phrase failure;  // Why it has no times, or empty.
  ComparedRun one_core, team;
  std::optional<double> scaling;  // The team's speed-up over one core.
  // For stream loops without a size, `seconds` are those of one iteration of each loop.
  bool per_iteration = false;
  std::optional<Exhibit> exhibit;  // On one core.
  std::string
      device;  // If it runs on one: then `team` is the device, with no cores, and `one_core` has no time.
  Diagnostics assumptions;  // Of that.
};

struct Comparison {
  std::size_t variants = 0, machines = 0;
  std::vector<ComparedCase> cases;  // By machine, then by variant.
  std::vector<Phrase> verdict;      // Sentences.
  std::vector<Phrase> assumptions;

  [[nodiscard]] bool complete() const;
};

// The team is the whole machine, unless `team_cores` is given. A size goes to the variants that have it. A
// variant that fails on only some machines gets a failure there; else this throws InputError.
[[nodiscard]] Comparison compare(const std::vector<Variant>& variants, const std::vector<Machine>& machines,
                                 Conditions conditions, std::optional<int> team_cores,
                                 const decltype(Request::progress)& progress = {});

// Without the folder that all of them lie in, or the file's name if only their folders differ.
void shorten_names(std::vector<Variant>& variants);

// As many of its cores as the ranks can share equally.
[[nodiscard]] int whole_machine_for(int ranks, const Machine& machine);

}  // namespace cyclecast
