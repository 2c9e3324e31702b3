// A prediction, with what pictures and pages show beside it.
#pragma once

#include <string>
#include <vector>

#include "engine/explore/rates.hpp"
#include "engine/frontend/build.hpp"

namespace cyclecast {

// Of a figure that was timed.
struct Measured {
  double value = 0, lower_quartile = 0, upper_quartile = 0;
};

struct ListedLine {
  int number = 0;
  std::string text;
  bool has_loop = false;  // An innermost one starts here.
  Seconds seconds;        // Of those loops, in all calls.
};

// The lines of one file that hold loops; the numbers jump where others are left out.
struct SourceListing {
  std::string file;
  std::vector<ListedLine> lines;
};

struct Exhibit {
  Explanation explanation;
  Ceilings ceilings;               // For the team, and the element type of the longest loop.
  std::vector<KernelRates> rates;  // By kernel.
  std::vector<SourceListing> listings;
  // By kernel, or empty; left to whoever runs the kernels.
  std::vector<std::optional<Measured>> measured_flops;
};

// The explanation must be of the build's program, on this team.
[[nodiscard]] Exhibit exhibit_of(Explanation explanation, const Build& build, const Team& team);

}  // namespace cyclecast
