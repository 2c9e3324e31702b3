#include "validation/timing/control_group.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/sandbox.hpp"

namespace cyclecast {
namespace {

TEST(ControlGroups, Version2TakesTheTightestOnThePath) {
  const Sandbox root;
  root.write("proc/self/cgroup", "0::/jobs/one\n");
  root.write("sys/fs/cgroup/jobs/memory.max", "1000000\n");
  root.write("sys/fs/cgroup/jobs/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/jobs/one/memory.max", "max\n");
  root.write("sys/fs/cgroup/jobs/one/cpu.max", "250000 100000\n");
  EXPECT_EQ(control_group_limits(root.path()).memory.value, 1e6);
  EXPECT_EQ(control_group_limits(root.path()).cores, 2.5);
}

TEST(ControlGroups, Version1HasAFolderForEachController) {
  const Sandbox root;
  root.write("proc/self/cgroup", "4:memory:/job\n3:cpu,cpuacct:/job\n");
  root.write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "2000000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(control_group_limits(root.path()).memory.value, 2e6);
  EXPECT_TRUE(std::isinf(control_group_limits(root.path()).cores));
  root.write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "400000\n");
  EXPECT_EQ(control_group_limits(root.path()).cores, 4);
}

}  // namespace
}  // namespace cyclecast
