// What the front end will ask of a recording, found by running it on a source's serial IR.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "engine/program/kernel.hpp"

namespace cyclecast::wrapping {

// A function whose calls are recorded.
struct Entry {
  std::string name;
  bool stands_apart = false;  // If not, only calls from other files and through pointers count.
  Kernel kernel;
};

struct Survey {
  std::map<std::string, Entry> entries;         // By symbol.
  std::set<Position> branches, loops, indices;  // Those that data decides.
  std::set<Position> all_loops;
  // By place: the successors that its branches take when the source's condition holds. Flang's parallel
  // regions have their blocks in another order, from which that cannot be told.
  std::map<Position, std::set<unsigned>> holding;
};

[[nodiscard]] Survey survey_of(const std::filesystem::path& serial_ir);

[[nodiscard]] inline bool data_ends(const SourceLoop& loop) { return !loop.trips || loop.exits_early; }

}  // namespace cyclecast::wrapping
