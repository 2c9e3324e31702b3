#include "engine/cache/traffic.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "engine/cache/associativity.hpp"
#include "engine/cache/reuse.hpp"
#include "engine/cache/stream.hpp"

namespace cyclecast {
namespace {

// Judgements that choose the layer conditions to show; no traffic depends on them.
constexpr double same_need = 1.5;  // Needs within this factor are one condition ...
constexpr double least_joined_saving =
    0.25;                              // ... and the largest that saves this share of the most stands for it.
constexpr double least_saving = 0.05;  // Of the traffic that is left when it is the first to fail.

// What is kept of a reference.
struct Source {
  int account = 0, array = 0;
  bool stores = false, dirties = false, common = false;
  int parallel_depth = 0;
  double most_members = 1;
  double streamed = 0;  // Bytes of non-temporal stores.
  Stream stream;
};

}  // namespace

struct ReuseProfile::Data {
  double line = 0;
  int accounts = 0, arrays = 0;
  std::vector<Source> sources;
  std::vector<Reuse> reuses;
};

namespace {

// Steps through the levels from the core outwards.
class Evaluation {
 public:
  Evaluation(const ReuseProfile::Data& data, int team, Start start)
      : data_(data), team_(team), start_(start), misses_(data.reuses.size(), 1) {}

  void add_link(const CacheShape& cache, double capacity, std::size_t link, std::vector<Traffic>& traffic) {
    sums_.assign(data_.sources.size(), {});
    arrays_.assign(2 * data_.arrays, {});
    for (std::size_t i = 0; i < data_.reuses.size(); ++i) add_reuse(i, cache, capacity);
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      ArraySum& array = arrays_[data_.sources[i].array];
      if (array.outside > 0) sums_[i].missed += sums_[i].cut_off * array.missed_outside / array.outside;
      array.missed += sums_[i].missed;
    }
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      add_source(data_.sources[i], sums_[i].missed, cache, traffic[data_.sources[i].account][link]);
    }
    for (auto& account : traffic) finish_streams(account[link]);
  }

 private:
  struct SourceSum {
    double missed = 0;
    double cut_off = 0;  // Reuse lost at the edges of chunks. It fares as the first touches of the array do.
  };
  struct ArraySum {
    double missed = 0;
    double outside = 0, missed_outside = 0;  // Reuse from before the parallel loop.
  };

  void add_reuse(std::size_t index, const CacheShape& cache, double capacity) {
    const Reuse& reuse = data_.reuses[index];
    const Source& source = data_.sources[reuse.reference];
    const bool inside = reuse.depth >= source.parallel_depth;
    const double cores =
        source.parallel_depth < max_nest_depth ? std::min<double>(team_, source.most_members) : team_;
    const double sharers = std::clamp<double>(cache.sharers, 1, cores);
    const double caches = cores / sharers;
    double& missing = misses_[index];
    if (missing > 0 && !denied(reuse, source)) {
      missing =
          std::min(missing, chance_of_miss(reuse, cache, capacity, inside ? sharers : 1 / caches, sharers));
    }
    // Cores that work through the same data keep in step, because the one ahead is the one that waits.
    const double bytes = inside && source.common && !reuse.drawn ? reuse.bytes / sharers : reuse.bytes;
    const double cut_off = std::min(bytes, reuse.per_chunk * ((source.common ? caches : cores) - 1));
    sums_[reuse.reference].missed += (bytes - cut_off) * missing;
    sums_[reuse.reference].cut_off += cut_off;
    if (inside || source.parallel_depth == max_nest_depth) return;
    arrays_[source.array].outside += bytes;
    arrays_[source.array].missed_outside += bytes * missing;
  }

  // A cold run must fetch all that it touches, but leaves as much dirty data behind as a warm one.
  [[nodiscard]] bool denied(const Reuse& reuse, const Source& source) const {
    if (start_ == Start::isolated) return reuse.between_passes;
    return start_ == Start::cold && reuse.depth < 0 && reuse.carried && !source.dirties;
  }

  [[nodiscard]] static double chance_of_miss(const Reuse& reuse, const CacheShape& cache, double capacity,
                                             double split_share, double sharers) {
    const double way = cache.capacity.value / cache.ways;
    const auto load = [&](const Footprint& passing) {
      return (passing.common + (passing.split * split_share)) / way;
    };
    const double ways = capacity / way;
    const double least = load(reuse.least);
    if (least > 2 * ways) return 1;
    // Sets are chosen by bits of the address, however much of the cache is usable.
    const double period = std::exp2(std::ceil(std::log2(way)));
    double crowd =
        !cache.hashed && reuse.rows.count > ways / 2 ? crowding(reuse.rows, reuse.row_bytes, period) : 0;
    // The bits above a page are the system's choice, so rows that spread well with fewer bits do so with
    // more.
    for (int bits = std::ilogb(period) - 1; std::exp2(bits) >= set_period.value && crowd > 0; --bits)
      crowd = std::min(crowd, crowding(reuse.rows, reuse.row_bytes, std::exp2(bits)));
    const double most = load(reuse.most);
    if (std::max(least, most) + crowd < ways / 2) return 0;
    const double arrays =
        reuse.most.squares > 0 ? reuse.most.bytes() * reuse.most.bytes() / reuse.most.squares : 1;
    const double pieces = arrays * (reuse.most.split > reuse.most.common ? sharers : 1);
    return miss_share(least + crowd, most + crowd, ways, crowd > ways / 2 ? 1 : pieces);
  }

  void add_source(const Source& source, double missed, const CacheShape& cache, LinkTraffic& link) const {
    link.streamed += Bytes{source.streamed};
    if (missed <= 0) return;
    if (source.dirties) {
      // Loads between two stores may keep a line in the cache: no more lines leave than come in.
      const double fetched = arrays_[source.array - data_.arrays].missed;
      link.written_back += Bytes{missed * std::min(1.0, fetched / arrays_[source.array].missed)};
      return;
    }
    link.evicted += Bytes{missed};
    if (source.stores && !cache.write_allocate) return;
    (source.stores ? link.allocated : link.loaded) += Bytes{missed};
    add_stream(source.stream, Bytes{missed}, link);
  }

  const ReuseProfile::Data& data_;
  int team_;
  Start start_;
  std::vector<double> misses_;  // By reuse: the share that has missed every level so far.
  std::vector<SourceSum> sums_;
  std::vector<ArraySum> arrays_;
};

Source source_of(const Outline& outline, const Reference& reference, const Reuses& reuses, Bytes line) {
  const Access& access = reference.access;
  const double executions = reuses.counts[reference.scope()].iterations * access.share;
  std::array<double, max_nest_depth> trips{};
  for (int depth = 0; depth < reference.depth; ++depth)
    trips[depth] = reuses.counts[reference.scopes[depth]].mean_trips();
  double members = 1;
  if (const int split = reference.parallel_depth; split < max_nest_depth) {
    const double stated = outline.loop_of(reference, split).most_members;
    members = std::max(1.0, stated > 0 ? stated : trips[split]);
  }
  return {.account = access.account,
          .array = access.array,
          .stores = access.stores,
          .dirties = reference.dirties,
          .common = reference.common,
          .parallel_depth = reference.parallel_depth,
          .most_members = members,
          .streamed = access.non_temporal ? executions * access.bytes : 0,
          .stream = stream_of(access, std::span(trips).first(reference.depth),
                              outline.scopes[reference.scope()].innermost, executions, line)};
}

// Joins the conditions of one loop that break at about the same size, as the samples of a triangle do.
std::vector<LayerCondition> joined(std::vector<LayerCondition> all) {
  std::ranges::sort(all, {}, [](const auto& c) { return std::tuple(c.account, c.depth, c.needed); });
  std::vector<LayerCondition> conditions;
  Bytes weightiest;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const bool near = i > 0 && all[i].account == all[i - 1].account && all[i].depth == all[i - 1].depth &&
                      all[i].needed < all[i - 1].needed * same_need;
    if (!near) {
      conditions.push_back(all[i]);
      weightiest = all[i].saved;
      continue;
    }
    conditions.back().saved += all[i].saved;
    if (all[i].saved >= weightiest * least_joined_saving) conditions.back().needed = all[i].needed;
    weightiest = std::max(weightiest, all[i].saved);
  }
  return conditions;
}

}  // namespace

ReuseProfile::ReuseProfile(const Nests& program, Bytes line) {
  const Outline outline(program, line);
  Reuses reuses = find_reuses(outline, line);
  auto data = std::make_shared<Data>(Data{line.value, program.accounts, program.arrays});
  data->sources.reserve(outline.references.size());
  for (const auto& reference : outline.references)
    data->sources.push_back(source_of(outline, reference, reuses, line));
  data->reuses = std::move(reuses.list);
  data_ = std::move(data);
}

std::vector<Traffic> ReuseProfile::traffic(const Hierarchy& hierarchy, Start start) const {
  const auto& caches = hierarchy.caches;
  std::vector<Traffic> traffic(data_->accounts, Traffic(caches.size()));
  Evaluation evaluation(*data_, hierarchy.team, start);
  double capacity = 0;
  for (std::size_t link = 0; link < caches.size(); ++link) {
    const bool adds = link > 0 && caches[link].victim;
    const double above =
        adds ? capacity * std::max(1.0, 1.0 * caches[link].sharers / caches[link - 1].sharers) : 0;
    capacity = above + caches[link].capacity.value;
    evaluation.add_link(caches[link], capacity, link, traffic);
    const bool into_victim = link + 1 < caches.size() && caches[link + 1].victim;
    for (auto& account : traffic) {
      LinkTraffic& crossing = account[link];
      crossing.evicted = into_victim ? std::max(Bytes{}, crossing.evicted - crossing.written_back) : Bytes{};
    }
  }
  return traffic;
}

std::vector<LayerCondition> ReuseProfile::layer_conditions(int team) const {
  std::vector<LayerCondition> all;
  for (const Reuse& reuse : data_->reuses) {
    const Source& source = data_->sources[reuse.reference];
    if (source.dirties || reuse.bytes <= 0) continue;
    const double cores = reuse.depth >= source.parallel_depth ? 1 : team;
    all.push_back({source.account, reuse.depth, Bytes{reuse.most.common + (reuse.most.split / cores)},
                   Bytes{reuse.bytes}});
  }
  auto conditions = joined(std::move(all));
  std::ranges::sort(conditions, {}, [](const auto& c) { return std::tuple(c.account, c.needed); });
  std::vector<LayerCondition> weighty;
  Bytes left;
  for (auto condition = conditions.rbegin(); condition != conditions.rend(); ++condition) {
    if (condition != conditions.rbegin() && condition[-1].account != condition->account) left = {};
    left += condition->saved;
    if (condition->saved >= left * least_saving) weighty.push_back(*condition);
  }
  std::ranges::reverse(weighty);
  return weighty;
}

std::vector<Traffic> analytic_traffic(const Nests& program, const Hierarchy& hierarchy, Start start) {
  return ReuseProfile(program, hierarchy.line).traffic(hierarchy, start);
}

}  // namespace cyclecast
