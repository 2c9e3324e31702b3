// Padding: make rows a cache line longer, so that they spread over the cache's sets.
#include <cmath>

#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

constexpr int round_lines = 4;  // Rows of a multiple of this many lines use at most a quarter of the sets.

// By the bytes between their rows, where that is round.
std::map<std::int64_t, std::set<int>> arrays_by_round_pitch(std::span<const Site> sites, std::int64_t line) {
  std::map<int, std::int64_t> pitches;
  for (const Site& site : sites) {
    for (const std::int64_t stride : site.access->strides) {
      if (stride == 0 || stride % (round_lines * line) != 0) continue;
      std::int64_t& pitch = pitches.try_emplace(site.access->array, INT64_MAX).first->second;
      pitch = std::min(pitch, std::abs(stride));
    }
  }
  std::map<std::int64_t, std::set<int>> arrays;
  for (const auto& [array, pitch] : pitches) arrays[pitch].insert(array);
  return arrays;
}

void propose_padding(const AdviceSubject& subject, Findings& findings) {
  const auto line = static_cast<std::int64_t>(subject.baseline.machine.line.value);
  for (const auto& group : arrays_by_round_pitch(subject.sites, line)) {
    const std::int64_t pitch = group.first;
    const std::set<int>& arrays = group.second;
    std::vector<int> loops;
    int element = 0;
    Plan changed = subject.plan;
    change_accesses(nests_in(changed).body, [&](Access& access) {
      if (!arrays.contains(access.array)) return;
      const auto pad = [&](std::int64_t& bytes) { bytes += line * std::llround(1.0 * bytes / pitch); };
      pad(access.offset);
      std::ranges::for_each(access.strides, pad);
      loops.push_back(subject.loop_of(access.account));
      element = access.bytes;
    });
    const std::string action =
        fmt::format("Pad the rows of {} from {} to {} elements.", subject.array_names(arrays),
                    pitch / element, (pitch + line) / element);
    const std::string reason =
        fmt::format("Rows {} bytes apart fall into the same few cache sets and evict each other.", pitch);
    findings.add(subject.proposal(subject.slowest_of(loops), action, reason), subject.trial(changed, loops));
  }
}

}  // namespace

const AdviceKind kinds::padding{"padding", propose_padding};

}  // namespace cyclecast
