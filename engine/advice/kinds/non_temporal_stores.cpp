// Non-temporal stores, for the arrays that a vector loop fills and does not read.
#include "engine/advice/ideal_loop.hpp"
#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

void propose_non_temporal_stores(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  // Elsewhere they are hints, and the cores spot streams of stores by themselves.
  if (subject.baseline.machine.target.isa != Isa::x86_64) return;
  Plan changed = subject.plan;
  std::set<int> arrays;
  for (const int loop : spot) {
    const int account = subject.site(loop).account;
    const int innermost = std::ssize(nest_of(subject.sites, account)) - 1;
    if (innermost < 0 || !is_vectorised(subject.core(loop))) continue;
    change_accesses(nests_in(changed).body, [&](Access& access) {
      if (access.account != account || !access.stores || access.non_temporal || access.scatter) return;
      const bool is_read = std::ranges::any_of(subject.sites, [&](const Site& other) {
        return other.access->account == account && other.access->array == access.array &&
               !other.access->stores;
      });
      if (is_read || access.share < 1 || std::abs(access.strides[innermost]) != access.bytes) return;
      access.non_temporal = true;
      arrays.insert(access.array);
    });
  }
  if (arrays.empty()) return;
  const std::string action =
      fmt::format("Write {} with non-temporal stores, from aligned addresses.", subject.array_names(arrays));
  const char* reason =
      "An ordinary store first fetches the line that it overwrites; these go straight to memory.";
  findings.add(subject.proposal(spot.front(), action, reason), subject.trial(changed, spot));
}

}  // namespace

const AdviceKind kinds::non_temporal_stores{"non-temporal-stores", propose_non_temporal_stores};

}  // namespace cyclecast
