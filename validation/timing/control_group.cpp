#include "validation/timing/control_group.hpp"

#include <algorithm>
#include <fstream>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// A file that says "max" or -1 sets no limit.
void tighten(GroupLimits& limits, const std::filesystem::path& group) {
  for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(group / file) >> bytes)
      limits.memory = std::min(limits.memory, Bytes{bytes});
  }
  double quota = 0, period = 0;
  const bool has_quota = std::ifstream(group / "cpu.max") >> quota >> period ||
                         (std::ifstream(group / "cpu.cfs_quota_us") >> quota &&
                          std::ifstream(group / "cpu.cfs_period_us") >> period);
  if (has_quota && quota > 0 && period > 0) limits.cores = std::min(limits.cores, quota / period);
}

}  // namespace

GroupLimits control_group_limits(const std::filesystem::path& root) {
  GroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // NUMBER:CONTROLLERS:PATH. Version 1 mounts each list of controllers in a folder of that name.
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3) continue;
    std::filesystem::path folder = root / "sys/fs/cgroup" / fields[1];
    for (const auto& part : std::filesystem::path("." + line.substr(fields[0].size() + fields[1].size() + 2)))
      tighten(limits, folder /= part);
  }
  return limits;
}

}  // namespace cyclecast
