#include "engine/predict/device/requests.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/predict/extents.hpp"
#include "engine/predict/loop_shape.hpp"

namespace cyclecast {
namespace {

constexpr double threads_in_step = 32;  // They get one address in one request.
constexpr std::int64_t row_in_reach =
    128;  // Bytes from a thread's own that its neighbours bring into the first cache.
constexpr double loads_in_flight = 4;  // A compiler unrolls a thread's own loop so far.

struct Cluster {
  const SourceAccess* source = nullptr;
  Access form;
  std::set<std::int64_t> offsets;
  double share = 0;
};

std::vector<Cluster> clusters_of(const BoundKernel& bound, int level) {
  std::vector<Cluster> clusters;
  for (const SourceAccess& source : bound.kernel.loops[level].accesses) {
    const double share = bound.share_of(source.guard, level);
    if (share == 0) continue;
    const Access form = affine_form(source, bound, level);
    const auto draw = [](const SourceAccess& access) { return access.index ? access.index->draw : -1; };
    const auto near = std::ranges::find_if(clusters, [&](const Cluster& each) {
      return each.form.array == form.array && each.form.stores == form.stores &&
             each.form.strides == form.strides && draw(*each.source) == draw(source) &&
             std::abs(each.form.offset - form.offset) <= row_in_reach;
    });
    Cluster& cluster = near == clusters.end() ? clusters.emplace_back(&source, form) : *near;
    cluster.offsets.insert(form.offset);
    cluster.share = std::max(cluster.share, share);
  }
  return clusters;
}

// For one thread: the bytes that move, and those that it uses.
std::pair<double, double> bytes_for(const Cluster& cluster, const BoundKernel& bound, int thread_depth,
                                    double sector) {
  std::set<std::int64_t> sectors;
  for (const std::int64_t offset : cluster.offsets)
    sectors.insert((offset - *cluster.offsets.begin()) / std::int64_t(sector));
  const double own = double(cluster.offsets.size()) * cluster.form.bytes,
               apart = std::max(own, double(sectors.size()) * sector);
  const auto& index = cluster.source->index;
  const auto stride = thread_depth < 0 ? apart : double(std::abs(cluster.form.strides[thread_depth]));
  if (!index || index->depth < thread_depth) {
    if (stride == 0) return {apart / threads_in_step, apart / threads_in_step};
    return {std::min(stride, apart), std::min(stride, own)};
  }
  const double locality = choice_for(bound.data.locality, bound.kernel.arrays[cluster.form.array].name)
                              .value_or(bound.data.assumed_locality());
  const double in_order = std::min(
      apart, std::max(stride, double(std::abs(index->scale.bound(bound.sizes).constant().value_or(0)))));
  return {std::lerp(apart, in_order, locality), std::min(own, in_order)};
}

// Loads of one body go out together, but one through an index must wait for that.
double waits_in(const std::vector<Cluster>& clusters) {
  const auto loads = [](bool indexed) {
    return [indexed](const Cluster& each) { return !each.form.stores && (!indexed || each.source->index); };
  };
  return double(std::ranges::any_of(clusters, loads(false))) +
         double(std::ranges::any_of(clusters, loads(true)));
}

}  // namespace

void add_requests(DeviceShare& share, const BoundKernel& bound, int loop, const RequestSetting& setting) {
  const auto& loops = bound.kernel.loops;
  const int thread_depth = setting.thread_loop < 0 ? -1 : loops[setting.thread_loop].depth;
  const double all_threads =
      setting.thread_loop < 0 ? share.grids : bound.loops[setting.thread_loop].iterations * setting.repeats;
  for (int level = loop; level >= share.nest && bound.loops[level].host == loop;
       level = loops[level].parent) {
    const std::vector<Cluster> clusters = clusters_of(bound, level);
    const double runs = bound.loops[level].iterations * setting.repeats, each = runs / all_threads;
    const bool is_unrolled =
        loops[level].depth > thread_depth && loops[level].trips && !loops[level].exits_early;
    share.waits +=
        waits_in(clusters) * (is_unrolled ? std::max(std::min(1.0, each), each / loads_in_flight) : each);
    for (const Cluster& cluster : clusters) {
      const auto [sectors, used] =
          bytes_for(cluster, bound, std::min(thread_depth, loops[level].depth), setting.sector.value);
      const double times = runs * cluster.share;
      const auto [first, end] =
          range_of(cluster.source->address.bound(bound.sizes), cluster.form.bytes, bound.loops[level].nest);
      const double most = times / share.grids * double(cluster.offsets.size()) * cluster.form.bytes;
      std::vector<std::int64_t> strides(cluster.form.strides.rend() - loops[level].depth - 1,
                                        cluster.form.strides.rend() - loops[share.nest].depth);
      share.requests.push_back({setting.arrays[cluster.form.array], cluster.form.stores,
                                cluster.source->index.has_value(), Bytes{times * sectors},
                                Bytes{times * used}, std::move(strides), *cluster.offsets.begin(),
                                *cluster.offsets.rbegin(),
                                Bytes{cluster.source->index ? most : std::min(most, double(end - first))},
                                bound.kernel.arrays[cluster.form.array].name});
      if (cluster.form.stores && cluster.source->index && cluster.source->accumulates) share.atomics += times;
    }
  }
}

}  // namespace cyclecast
