#pragma once

namespace cyclecast {

// How OpenMP hands a loop's trips to a team.
enum class TeamSchedule {
  fixed,    // Its `static`: one block for each member, or chunks dealt in turn.
  dynamic,  // A member that is idle takes the next chunk.
  guided    // Likewise, with chunks that shrink.
};

}  // namespace cyclecast
