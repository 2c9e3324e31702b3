// Non-temporal stores, for the arrays that a vector loop fills and does not read.
#include "engine/advice/ideal_loop.hpp"
#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

void propose_non_temporal_stores(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  // Elsewhere they are hints, and the cores spot streams of stores by themselves.
  if (subject.baseline.machine.target.isa != Isa::x86_64) return;
  if (!subject.could_matter(spot)) return;
  std::set<std::pair<int, int>> read;  // Accounts and arrays.
  for (const Site& site : subject.sites) {
    if (!site.access->stores) read.emplace(site.access->account, site.access->array);
  }
  Plan changed = subject.plan;
  std::set<int> arrays;
  change_accesses(nests_in(changed).body, [&](Access& access) {
    const int loop = subject.loop_of(access.account);
    const int innermost = std::ssize(subject.nest(loop)) - 1;
    if (!access.stores || access.non_temporal || access.scatter || access.share < 1) return;
    if (innermost < 0 || !std::ranges::binary_search(spot, loop) || !is_vectorised(subject.core(loop)))
      return;
    if (read.contains({access.account, access.array}) || std::abs(access.strides[innermost]) != access.bytes)
      return;
    access.non_temporal = true;
    arrays.insert(access.array);
  });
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
