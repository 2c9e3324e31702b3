#include "engine/predict/device/device_plan.hpp"

#include <algorithm>
#include <ranges>

#include "engine/predict/device/copies.hpp"
#include "engine/predict/device/diagnostics.hpp"
#include "engine/predict/device/requests.hpp"
#include "engine/predict/independence.hpp"

namespace cyclecast {
namespace {

constexpr double least_shared_reduction = 32;  // Trips; one thread does a shorter sum by itself.

class Mapper {
 public:
  Mapper(const BoundKernel& bound, const Threading& threading, const CallSetting& setting)
      : bound_(bound),
        loops_(bound.kernel.loops),
        threading_(threading),
        setting_(setting),
        regions_(regions_of(bound)),
        is_directed_(!bound.kernel.offloads.empty()),
        holds_kernel_(loops_.size()) {}

  void run(CallPlan& plan) {
    std::vector<std::pair<PlannedLoop*, Mapping>> mappings;
    for (PlannedLoop& loop : plan.loops) {
      if (loop.runs()) mappings.emplace_back(&loop, mapping_of(*loop.site.source_loop));
    }
    for (const auto& [loop, mapping] : mappings) {
      for (int level = mapping.nest; level >= 0; level = loops_[level].parent) holds_kernel_[level] = true;
      if (mapping.reduces)
        last_reduction_[loops_[mapping.nest].region] =
            std::max(last_reduction_[loops_[mapping.nest].region], mapping.nest);
    }
    for (const auto& [loop, mapping] : mappings)
      loop->core->device = share_of(*loop->site.source_loop, mapping, plan.arrays);
    if (is_directed_) add_copies(plan, bound_, regions_, setting_);
  }

 private:
  struct Mapping {
    int nest = -1;  // None on the host.
    int thread_loop = -1;
    bool reduces = false;
    const OffloadDirective* construct = nullptr;
  };

  [[nodiscard]] const Independence& independence(int loop) const {
    const auto known = independence_.find(loop);
    return known != independence_.end() ? known->second
                                        : independence_[loop] = independence_of(bound_, loop, true);
  }

  // One that repeats the same work, as over time, is not meant.
  [[nodiscard]] bool is_independent(int loop) const {
    const SourceLoop& source = loops_[loop];
    const bool moves = source.inner_loops.empty() || moves_addresses(bound_.kernel, source.depth, source);
    return moves && !independence(loop).obstacle;
  }

  [[nodiscard]] bool is_marked(int loop, bool as_sequential) const {
    for (int level = loop, inwards = 0; level >= 0; level = loops_[level].parent, ++inwards) {
      const auto marks = [&](const OffloadDirective& each) {
        return precedes(each, loops_[level]) &&
               (as_sequential ? each.is_sequential && inwards == 0 : inwards < each.parallel_loops);
      };
      // Loops that share a line share its directive, which is the outermost one's.
      const int parent = loops_[level].parent;
      const bool shares_line = parent >= 0 && loops_[parent].first.line == loops_[level].first.line;
      if (!shares_line && std::ranges::any_of(bound_.kernel.offloads, marks)) return true;
    }
    return false;
  }

  [[nodiscard]] bool has_threads(int loop, const Mapping& so_far) const {
    if (so_far.construct != nullptr && is_marked(loop, false)) return true;
    if (so_far.construct != nullptr && (!so_far.construct->finds_loops || is_marked(loop, true)))
      return false;
    if (so_far.construct == nullptr && threading_.members_in(loop)) return true;
    if (so_far.thread_loop < 0)
      return (so_far.construct != nullptr || !bound_.kernel.has_directives) &&
             bound_.loops[loop].mean_trips() > 1 && is_independent(loop);
    return is_independent(loop) && (!independence(loop).reduces || so_far.reduces ||
                                    bound_.loops[loop].mean_trips() >= least_shared_reduction);
  }

  [[nodiscard]] Mapping mapping_of(int innermost) const {
    const auto region = std::ranges::find_if(regions_, [&](const OffloadRegion& each) {
      return each.directive->computes && each.loops.contains(innermost);
    });
    if ((is_directed_ && region == regions_.end()) || setting_.call.stays_on_host) return {};
    Mapping mapping{.construct = is_directed_ ? region->directive : nullptr};
    std::vector<int> path = bound_.outwards_from(innermost);
    std::erase_if(path, [&](int level) { return is_directed_ && !region->loops.contains(level); });
    for (const int level : path | std::views::reverse) {
      const bool is_parallel = has_threads(level, mapping);
      if (!is_parallel && mapping.thread_loop >= 0 && !is_directed_) break;
      if (!is_parallel) continue;
      if (mapping.thread_loop < 0)
        mapping = {level, level, loops_[level].reduces || independence(level).reduces, mapping.construct};
      mapping.thread_loop = level;
    }
    // Only `kernels` leaves a serial loop round its nests to the host.
    if (is_directed_ && (mapping.nest < 0 || !mapping.construct->splits)) mapping.nest = path.back();
    return mapping;
  }

  [[nodiscard]] DeviceShare share_of(int loop, const Mapping& mapping, const std::vector<int>& arrays) const {
    const auto repeats = double(setting_.count);
    DeviceShare share{.on_device = mapping.nest >= 0,
                      .is_directed = is_directed_,
                      .nest = mapping.nest >= 0 ? mapping.nest : loop};
    while (!share.on_device && loops_[share.nest].parent >= 0 && !holds_kernel_[loops_[share.nest].parent])
      share.nest = loops_[share.nest].parent;
    share.place = loops_[share.nest].position;
    share.grids = bound_.loops[share.nest].entries * repeats;
    add_requests(share, bound_, loop, {arrays, mapping.thread_loop, setting_.device->sector, repeats});
    if (!share.on_device) return share;
    share.threads =
        mapping.thread_loop < 0 ? 1 : bound_.loops[mapping.thread_loop].iterations * repeats / share.grids;
    if (mapping.construct != nullptr && !mapping.construct->is_queued) share.launch = Launch::waited;
    share.launches = bound_.loops[share.nest].host == loop ? share.grids : 0;
    // Within one parallel region, a reduction's result stays on the device for the loops after it.
    const int region = loops_[share.nest].region;
    if (mapping.reduces && (region < 0 || last_reduction_.at(region) == share.nest))
      share.results = share.launches;
    // The threads of a reduction each take several elements at a time, to have fewer sums to join.
    if (mapping.reduces && share.threads > setting_.device->threads)
      share.waits /= std::min(4.0, share.threads / std::max(1, setting_.device->threads));
    return share;
  }

  const BoundKernel& bound_;
  const std::vector<SourceLoop>& loops_;
  const Threading& threading_;
  const CallSetting& setting_;
  std::vector<OffloadRegion> regions_;
  bool is_directed_;
  std::vector<bool> holds_kernel_;     // By loop.
  std::map<int, int> last_reduction_;  // By parallel region: its nest.
  mutable std::map<int, Independence> independence_;
};

}  // namespace

void add_device_plan(CallPlan& plan, const BoundKernel& bound, const Threading& threading,
                     const CallSetting& setting) {
  if (setting.device != nullptr) {
    Mapper(bound, threading, setting).run(plan);
  } else if (!bound.kernel.offloads.empty()) {
    add_once(plan.diagnostics, says::directives_without_device({}));
  }
}

}  // namespace cyclecast
