// Vector code for a loop that the compiler left scalar.
#include "engine/advice/dependence.hpp"
#include "engine/advice/instructions.hpp"
#include "engine/advice/scalars.hpp"

namespace cyclecast {
namespace {

// Not so if data may end it or steer its stores, as in a search, a histogram or a filter.
bool has_independent_lanes(const SourceLoop& loop) {
  return loop.trips && !loop.exits_early &&
         std::ranges::none_of(loop.accesses, [](const SourceAccess& access) {
           return access.stores && (access.index || access.steered || !access.strides);
         });
}

std::optional<std::string> why_not_in_lanes(const AdviceSubject& subject, int loop) {
  const int depth = std::ssize(subject.nest(loop)) - 1;
  if (depth < 0) return std::nullopt;
  const std::vector<Site> sites = subject.sites_inside(loop, depth);
  if (const auto carried = array_carried_by(sites, depth))
    return fmt::format("An iteration may read what an earlier one wrote to {}.",
                       subject.array_name(*carried));
  if (const auto array = array_overwritten_early(sites, depth))
    return fmt::format("An iteration may overwrite {} before an earlier one is done with it.",
                       subject.array_name(*array));
  return why_in_order(subject, loop, depth);
}

void propose_vectorisation(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  const CoreSpot loop{subject, spot};
  if (is_vectorised(loop.core()) || !loop.suffers_from(Hindrance::arithmetic)) return;
  const std::string reason = "It works on one element at a time." + loop.compiler_reason();
  if (mix_of(loop.core()).roots > 0 &&
      loop.add_flags({{"-fno-math-errno"}}, "Vectorise the loop", reason, findings))
    return;
  const int depth = std::ssize(subject.nest(spot.front())) - 1;
  const LoopWork& work = loop.core().work;
  const int lanes = vector_lanes(subject.baseline.machine, work.element_bytes).count();
  if (depth < 0 || work.row.value < 2 * lanes || work.chases_pointers) return;
  const double lane_by_lane = std::ranges::count_if(
      subject.sites_inside(spot.front(), depth),
      [&](const Site& site) { return site.access->scatter || skips_elements(*site.access, depth); });
  const ChangeTrial vector = loop.trial([&](CoreWork& each) {
    OperationMix mix = mix_of(each, true);
    mix.loads += lane_by_lane * (lanes - 1);
    mix.others += lane_by_lane * (lanes - 1);
    vectorise(each.work, mix, subject.baseline.machine);
  });
  if (!vector.worthwhile) return;
  for (const int each : spot) {
    if (const auto obstacle = why_not_in_lanes(subject, each)) {
      return findings.obstacles.push_back(
          subject.proposal(each, "Vectorise the loop.", *obstacle + loop.compiler_reason()));
    }
  }
  if (loop.source() == nullptr || !has_independent_lanes(*loop.source())) return;
  const char* action =
      "Vectorise the loop: mark it `omp simd`, with a clause for each reduction, and compile with "
      "-fopenmp-simd.";
  findings.add(subject.proposal(spot.front(), action, reason), vector);
}

}  // namespace

const AdviceKind kinds::vectorisation{"vectorisation", propose_vectorisation};

}  // namespace cyclecast
