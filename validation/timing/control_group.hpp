// The limits that Linux's control groups, of version 1 or 2, put on this process.
#pragma once

#include <filesystem>
#include <limits>

#include "engine/support/units.hpp"

namespace cyclecast {

struct GroupLimits {
  Bytes memory{std::numeric_limits<double>::infinity()};
  double cores = std::numeric_limits<double>::infinity();  // The quota of CPU time.
};

// The tightest of our groups and those above them. `root` holds proc and sys.
[[nodiscard]] GroupLimits control_group_limits(const std::filesystem::path& root = "/");

}  // namespace cyclecast
