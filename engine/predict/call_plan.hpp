// One call's part of a plan, and what it is made from.
#pragma once

#include "engine/core/scheduler.hpp"
#include "engine/counting/block_counts.hpp"
#include "engine/predict/plan.hpp"
#include "engine/predict/size_binder.hpp"

namespace cyclecast {

struct CallSetting {
  int number;  // In the program.
  const Call& call;
  const Function& function;
  std::int64_t count;
  const SizeValues& sizes;
  const DataOptions& data;
  const Pass& before;  // The calls that run before it.
  Bytes line;
  int cores;
  SizeBinder& binder;
  Scheduler& scheduler;
  Timetable& timetable;
  double effort = 1;  // Less where an estimate would do: the share of the usual limit on counting its blocks.
  const Accelerator* device = nullptr;
  bool is_among_others =
      false;  // In a workload or a recording, whose other parts may hold its data on the device.
};

struct CallPlan {
  std::vector<std::string> array_names;  // Those of the pass, with this call's.
  int accounts = 0;                      // Likewise.
  std::vector<int> arrays;               // As in PlannedCall,
  SizeValues sizes;                      // as are these.
  std::vector<Statement> statements;
  std::vector<PlannedLoop> loops;
  Diagnostics diagnostics;          // Those that are not one loop's.
  std::vector<Transfer> transfers;  // These two as in PlannedCall.
  std::vector<int> resident;
};

// Of nests that were themselves found by counting.
struct KnownCounts {
  control::BlockCounts counts;
  std::vector<int> guessed;   // Blocks, as Steering gives them.
  std::vector<int> accounts;  // By loop.
};

[[nodiscard]] CallPlan plan_call(const NestedLoops& nests, const CallSetting& setting,
                                 const KnownCounts* known = nullptr);
[[nodiscard]] CallPlan plan_call(const BinaryFunction& function, const CallSetting& setting);
[[nodiscard]] CallPlan plan_call(const StreamLoop& stream, const CallSetting& setting);
// To the plan's last pass.
void append_call(Plan& plan, CallPlan call, std::int64_t count);

}  // namespace cyclecast
