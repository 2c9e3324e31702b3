// Holds the analytic model against the simulator.
#pragma once

#include <cmath>

#include "tests/cache/programs.hpp"

namespace cyclecast::testing {

struct Agreement {
  struct Case {
    int account = 0, link = 0;
    double analytic = 0, simulated = 0;
    bool near_break = false, agrees = false;
  };

  std::vector<Case> cases;

  void add(const Agreement& other) { cases.insert(cases.end(), other.cases.begin(), other.cases.end()); }
  [[nodiscard]] Agreement where(bool near_break) const {
    Agreement part = *this;
    std::erase_if(part.cases, [&](const Case& each) { return each.near_break != near_break; });
    return part;
  }
  [[nodiscard]] double share() const {
    return 1.0 * std::ranges::count_if(cases, &Case::agrees) / cases.size();
  }
};

inline double moved(const std::vector<Traffic>& traffic, int link) {
  const LinkTraffic sum = total(traffic, link);
  return (sum.in() + sum.out()).value;
}

inline Hierarchy scaled(Hierarchy hierarchy, double factor) {
  for (CacheShape& cache : hierarchy.caches) cache.capacity *= factor;
  return hierarchy;
}

// A case is one loop's traffic on one link. The two agree within 10% or, where next to nothing moves, within
// 0.2% of what the program moves into L1. A case is near a break if halving or doubling the caches changes
// its analytic traffic by more than a quarter.
inline Agreement agreement(const Nests& program, const Hierarchy& hierarchy, Start start = Start::warm) {
  const ReuseProfile profile(program, hierarchy.line);
  const auto analytic = profile.traffic(hierarchy, start);
  const auto smaller = profile.traffic(scaled(hierarchy, 0.5), start);
  const auto larger = profile.traffic(scaled(hierarchy, 2), start);
  const auto simulated = simulated_traffic(program, hierarchy, start);
  const double negligible = 0.002 * moved(simulated, 0);
  Agreement result;
  for (int account = 0; account < program.accounts; ++account) {
    if (moved({simulated[account]}, 0) + moved({analytic[account]}, 0) == 0) continue;
    for (int link = 0; link < hierarchy.caches.size(); ++link) {
      const auto bytes = [&](const std::vector<Traffic>& traffic) { return moved({traffic[account]}, link); };
      const double error = std::abs(bytes(analytic) - bytes(simulated));
      result.cases.push_back(
          {account, link, bytes(analytic), bytes(simulated),
           bytes(smaller) > 1.25 * bytes(analytic) || bytes(analytic) > 1.25 * bytes(larger),
           error <= std::max(0.1 * bytes(simulated), negligible)});
    }
  }
  return result;
}

}  // namespace cyclecast::testing
