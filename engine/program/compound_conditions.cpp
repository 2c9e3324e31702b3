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
  for (int earlier = 0; earlier < std::ssize(branches); ++earlier) {
    for (int later = 0; later < std::ssize(branches); ++later) {
      const Position &place = branches[earlier].position, &other = branches[later].position;
      if (later == earlier || place.line != other.line || place.file != other.file) continue;
      const auto leading = outcome_leading_to(kernel, earlier, later);
      if (!leading) continue;
      for (const int part : {earlier, later}) {
        ++branches[part].parts;
        branches[part].all_must_hold = *leading;
      }
    }
  }
}

}  // namespace cyclecast
