// What a schedule does to a parallel loop: how unevenly it loads the members, and how many chunks it makes.
//
// On a triangle of 1000 rows, the last of 4 members gets rows 750 to 999 from `static`: 1.75 times the mean.
// With `static,1` or `dynamic` it gets 1.003 times the mean. Dynamic schedules follow Graham's bound for list
// scheduling (SIAM J. Appl. Math. 17, 1969). Ignores rows whose length only the data knows.
#pragma once

#include "engine/model/work.hpp"

namespace cyclecast {

// The busiest member's work over the mean.
[[nodiscard]] double imbalance(const LoopWork& work, int members);

// What taking chunks adds to a loop that keeps the team `busy` for so long, if one takes `each` from a queue
// that all share and `own` from a member's own.
[[nodiscard]] Seconds handout_time(const LoopWork& work, int members, Seconds busy, Seconds each,
                                   Seconds own);

}  // namespace cyclecast
