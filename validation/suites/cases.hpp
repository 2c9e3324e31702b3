// What is validated: the shipped inputs, their sizes for each level, and the designs that are compared.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/frontend/build.hpp"
#include "engine/machine/machine.hpp"
#include "engine/predict/conditions.hpp"
#include "validation/suites/validation.hpp"

namespace cyclecast {

// How a case's data grows with its sizes, which are all set to one edge length.
struct Growth {
  std::vector<std::string> sizes;
  int dimensions = 1;
  Bytes least, most;  // Per point: what its smallest kernel touches, and what all touch together.
};

enum class Levels { all, caches, last_cache, memory };
enum class Teams { all, one_core, several_cores };

struct Case {
  std::string suite, variant;
  std::string input, function;  // In the suite's folder.
  std::vector<std::string> flags;
  Growth growth;
  std::map<std::string, double> fixed;  // Sizes that do not grow. If they include the edge, it has one level.
  Levels levels = Levels::all;
  Teams teams = Teams::all;
  FirstTouch first_touch = FirstTouch::parallel;
  bool brief = false;  // Part of a quick validation.

  [[nodiscard]] Request request() const;
};

// The gain of `design` over `baseline`: the ratio of their times, per cell update if they have such.
struct Redesign {
  std::string question;
  std::string design_suite, design, baseline_suite, baseline;
};

struct PlannedRun {
  RunKey key;
  std::map<std::string, double> sizes;
};

struct RunLimits {
  int cores = 1;  // The largest team.
  Bytes memory;   // For one run's arrays.
  bool quick = false;
};

[[nodiscard]] const std::vector<Case>& validation_cases();
[[nodiscard]] const std::vector<Redesign>& redesign_questions();
[[nodiscard]] const Case* case_of(const RunKey& key);  // Null if there is none.
[[nodiscard]] std::optional<FlopsPerByte> published_intensity(const std::string& kernel);

// The suites that these words name, or all for none. Throws InputError.
[[nodiscard]] std::vector<std::string> chosen_suites(const std::vector<std::string>& words);

// One core with the data in each level from L2 on; then, at the largest size, teams of 2, 4, 8 ... cores.
[[nodiscard]] std::vector<PlannedRun> plan_runs(const std::vector<std::string>& suites,
                                                const Machine& machine, const RunLimits& limits);

}  // namespace cyclecast
