#include "engine/program/compound_conditions.hpp"

#include <algorithm>

namespace cyclecast {
namespace {

// The outcome of `earlier` without which `later` is never tested, if there is one.
std::optional<bool> outcome_leading_to(const Kernel& kernel, int earlier, int later) {
  std::optional<bool> leading;
  for (const Guard& guard : kernel.guards) {
    for (const Route& route : guard) {
      const auto test = [&](int branch) {
        return std::ranges::find(route.outcomes, branch, &std::pair<int, bool>::first);
      };
      if (test(later) == route.outcomes.end()) continue;
      if (test(earlier) == route.outcomes.end() || leading == !test(earlier)->second) return std::nullopt;
      leading = test(earlier)->second;
    }
  }
  return leading;
}

}  // namespace

void find_compound_conditions(Kernel& kernel) {
  std::vector<DataBranch>& branches = kernel.branches;
  for (int one = 0; one < std::ssize(branches); ++one) {
    for (int another = one + 1; another < std::ssize(branches); ++another) {
      const Position &place = branches[one].position, &there = branches[another].position;
      if (place.line != there.line || place.file != there.file) continue;
      auto leading = outcome_leading_to(kernel, one, another);
      if (!leading)
        leading = outcome_leading_to(kernel, another, one);  // Branches are numbered as they are met.
      if (!leading) continue;
      for (const int part : {one, another}) {
        ++branches[part].parts;
        branches[part].all_must_hold = *leading;
      }
    }
  }
}

}  // namespace cyclecast
