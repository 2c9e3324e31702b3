// Parallel first touch. If the input has it already, what it is worth is among the assumptions.
#include "engine/advice/diagnostics.hpp"
#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

void propose_first_touch(const Baseline& baseline, Findings& findings) {
  Conditions other = baseline.conditions.team;
  const bool serial = other.team.first_touch == FirstTouch::serial;
  other.team.first_touch = serial ? FirstTouch::parallel : FirstTouch::serial;
  const double ratio = baseline.seconds.team / baseline.seconds_on(baseline.machine, other);
  if (!serial && 1 / ratio >= worthwhile_gain)
    findings.diagnostics.push_back(says::first_touch_matters({}, other.team.cores, 1 / ratio));
  if (!serial || ratio < worthwhile_gain) return;
  const Proposal proposal{
      .action = "Initialise the arrays in parallel, with the same schedule as the kernels.",
      .reason =
          "A page lies in the NUMA domain of the thread that first touches it, so one domain's memory now "
          "serves all cores."};
  findings.changes.push_back({proposal, {1, ratio}, {1, ratio}});
}

}  // namespace

const AdviceKind kinds::first_touch{"first-touch", propose_first_touch};

}  // namespace cyclecast
