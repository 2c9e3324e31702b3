// Fewer divides. From 1 / (a b), 1 / a and 1 / b each cost a multiplication; so each divide that goes costs
// three or four.
#include "engine/advice/instructions.hpp"

namespace cyclecast {
namespace {

void propose_divides(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  const CoreSpot loop{subject, spot};
  const double divides = mix_of(loop.core()).divides;
  if (divides <= 0 || !loop.suffers_from(Hindrance::arithmetic)) return;
  const std::string reason =
      fmt::format("It makes {:.3g} divide{} per iteration, and the divider takes one at a time.", divides,
                  divides == 1 ? "" : "s");
  const char* purpose = "Multiply by reciprocals, which changes the rounding";
  if (loop.add_flags({{"-freciprocal-math"}}, purpose, reason, findings) || divides < 2) return;
  const ChangeTrial merged = loop.trial([&](CoreWork& each) {
    const OperationMix before = mix_of(each);
    OperationMix after = before;
    after.divides = std::min(before.divides, 1.0);
    after.multiplies += (3 * (before.divides - after.divides)) + before.divides;
    scale_core_time(each.work, ideal_time(before, lanes_of(each), subject.baseline.machine),
                    ideal_time(after, lanes_of(each), subject.baseline.machine));
  });
  const char* action =
      "Divide once, by the product of the divisors, if that cannot overflow; multiply for the rest.";
  findings.add(subject.proposal(spot.front(), action, reason), merged);
}

}  // namespace

const AdviceKind kinds::divides{"divides", propose_divides};

}  // namespace cyclecast
