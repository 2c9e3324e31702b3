// Break a chain of dependent operations: by reassociation, or by running several rows' chains side by side.
#include "engine/advice/dependence.hpp"
#include "engine/advice/instructions.hpp"
#include "engine/advice/scalars.hpp"

namespace cyclecast {
namespace {

constexpr double interleaved_rows = 4;  // A judgement: about the latency of an addition, in cycles.

void interleave_rows(CoreWork& loop) {
  const CoreTime& time = *loop.steady->time;
  CyclesPerTrip rest = std::max(time.issue, time.recurrence / interleaved_rows);
  for (const PortPressure& port : time.ports) rest = std::max(rest, port.busy);
  loop.work.overlapping =
      std::min(loop.work.overlapping, (rest + time.mispredictions) / loop.steady->iterations);
}

std::optional<std::string> why_not_interleaved(const AdviceSubject& subject, int loop) {
  const int depth = std::ssize(subject.nest(loop)) - 2;
  const auto sites = depth < 0 ? std::vector<Site>() : subject.sites_inside(loop, depth);
  if (std::ranges::none_of(sites, [&](const Site& site) { return site.access->strides[depth] != 0; }))
    return "No loop round it has other work to interleave.";
  if (auto reason = why_in_order(subject, loop, depth)) return reason;
  const auto array = array_against_interleaving(sites, depth);
  if (!array) return std::nullopt;
  return fmt::format("A row may need all that the one before does to {}.", subject.array_name(*array));
}

void propose_recurrence(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  const CoreSpot loop{subject, spot};
  if (!loop.suffers_from(Hindrance::chain)) return;
  const std::string reason = fmt::format("Each iteration waits for the one before, in {}.{}",
                                         loop.core().steady->time->limiter, loop.compiler_reason());
  if (loop.add_flags({{"-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"}, {"-ffast-math"}},
                     "Break the chain, which changes the rounding", reason, findings))
    return;
  const ChangeTrial interleaved = loop.trial(interleave_rows);
  if (!interleaved.worthwhile) return;
  for (const int each : spot) {
    if (const auto obstacle = why_not_interleaved(subject, each)) {
      return findings.obstacles.push_back(
          subject.proposal(each, "Run several chains side by side.", reason + " " + *obstacle));
    }
  }
  const int depth = std::ssize(subject.nest(spot.front())) - 2;
  const std::vector<Site> sites = subject.sites_inside(spot.front(), depth);
  std::string action = fmt::format("Work on {} iterations of the loop on line {} at once", interleaved_rows,
                                   subject.position_of(spot.front(), depth).line);
  if (const auto carried = array_carried_by(sites, depth))
    action += fmt::format(", each a step behind the one whose {} it needs", subject.array_name(*carried));
  findings.add(subject.proposal(spot.front(), action + ".",
                                reason + side_effects_of_reordering(subject, spot.front(), depth)),
               interleaved);
}

}  // namespace

const AdviceKind kinds::recurrence{"recurrence", propose_recurrence};

}  // namespace cyclecast
