// A prediction, with what pictures and pages show beside it.
#pragma once

#include <string>
#include <vector>

#include "engine/explore/rates.hpp"

namespace cyclecast {

class Study;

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
  Prediction prediction;
  Ceilings ceilings;               // For the team, and the element type of the longest loop.
  std::vector<bool> overlaps;      // By level: whether its ECM term overlaps. L1's is T_nOL.
  std::vector<KernelRates> rates;  // By kernel.
  std::vector<SourceListing> listings;
  // By kernel, or empty; left to whoever runs the kernels.
  std::vector<std::optional<Measured>> measured_flops;
};

// "jacobi, line 4"
[[nodiscard]] std::string loop_label(const LoopPrediction& loop);
// Each once, with the loops that it is about unless those are all.
[[nodiscard]] std::vector<std::string> all_assumptions(const Prediction& prediction);

// The prediction must be the study's, in full detail.
[[nodiscard]] Exhibit exhibit_of(Prediction prediction, const Study& study, const Machine& machine,
                                 const Team& team);

}  // namespace cyclecast
