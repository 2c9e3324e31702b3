#pragma once

#include "validation/measurement/job.hpp"
#include "validation/measurement/linking.hpp"
#include "validation/measurement/visit.hpp"

namespace cyclecast {

struct Seating {
  std::vector<int> cores;  // Of host().cores; the first is 0.
  bool copies = false;     // Each runs a copy of its own, in place of one OpenMP team.
  FirstTouch first_touch = FirstTouch::parallel;
  Pages pages = Pages::huge;
};

// Loads the code, makes the data and runs the set-up. For a child process.
[[nodiscard]] std::unique_ptr<Subject> source_subject(const Job& job, const LinkedCode& linked,
                                                      const Seating& seating);

}  // namespace cyclecast
