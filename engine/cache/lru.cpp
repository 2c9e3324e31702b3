#include "engine/cache/lru.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/cache/diagnostics.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

constexpr int tag_shift = 64 - LruCaches::line_bits;
constexpr std::uint64_t dirty_bit = 1;
constexpr double max_simulated_lines = 1 << 26;  // Their entries take 512 MiB.

bool same_line(std::uint64_t a, std::uint64_t b) { return (a ^ b) >> tag_shift == 0; }

std::uint64_t* find_line(std::span<std::uint64_t> set, std::uint64_t wanted) {
  for (auto& entry : set) {
    if (same_line(entry, wanted)) return &entry;
  }
  return nullptr;
}

}  // namespace

std::span<LruCaches::Entry> LruCaches::Cache::set_of(Entry entry) {
  const std::uint64_t line = entry >> tag_shift;
  const std::uint64_t set = masks ? line & (sets - 1) : line % sets;
  return {entries.data() + (set * ways), static_cast<std::size_t>(ways)};
}

LruCaches::LruCaches(const Hierarchy& hierarchy, int accounts)
    : written_back(accounts * hierarchy.caches.size()), evicted(written_back), shapes_(hierarchy.caches) {
  int cores = 1;
  for (const auto& shape : shapes_) cores = std::max(cores, std::min(shape.sharers, hierarchy.team));
  paths_.resize(cores);
  for (const auto& shape : shapes_) {
    const double lines = shape.capacity / hierarchy.line;
    if (!shape.victim) lines_ = 0;
    for (int core = 0; core < cores; ++core) {
      if (core % shape.sharers == 0) {
        lines_ += lines;
        if (lines_ > max_simulated_lines || accounts > max_accounts)
          throw Unsupported(says::caches_too_large({}));
        const int ways = std::clamp<double>(lines, 1, shape.ways);
        const auto sets = std::max<std::uint64_t>(1, lines / ways);
        caches_.push_back({sets, std::has_single_bit(sets), ways, paths_[core].caches.size(),
                           std::vector<Entry>(sets * ways)});
      }
      paths_[core].caches.push_back(caches_.size() - 1);
    }
  }
}

bool LruCaches::touch(int core, std::uint64_t line, const Touch& how) {
  const Path& path = paths_[core];
  const Entry wanted = (line << tag_shift) | (static_cast<Entry>(how.account) << 1);
  Entry& latest = caches_[path.caches[0]].set_of(wanted)[0];
  from_memory_ = false;
  if (!same_line(latest, wanted)) fetch(path, 0, wanted, how);
  if (how.stores && (latest & dirty_bit) == 0) {
    latest = wanted | dirty_bit;
    written_back[tally_of(latest, 0)] += weight;
  }
  return from_memory_;
}

// Returns the entry for the cache nearer the core: dirty if it leaves a victim cache so.
LruCaches::Entry LruCaches::fetch(const Path& path, std::size_t level, Entry wanted, const Touch& how) {
  if (level == shapes_.size()) {
    from_memory_ = true;
    return wanted;
  }
  const auto set = caches_[path.caches[level]].set_of(wanted);
  if (level > 0 && shapes_[level].victim) return fetch_from_victim(path, level, set, wanted, how);
  Entry older = wanted;
  for (Entry& place : set) {  // One pass both searches and makes room in front.
    std::swap(older, place);
    if (same_line(older, wanted)) {
      set[0] = older;
      return wanted;
    }
  }
  set[0] = miss(path, level, wanted, how);
  // A line that comes dirty from a victim cache must go back there, at the cost of whoever fetched it.
  if ((set[0] & dirty_bit) != 0) written_back[tally_of(wanted, level)] += weight;
  if (older != 0) pass_out(path, level, older);
  return wanted;
}

LruCaches::Entry LruCaches::fetch_from_victim(const Path& path, std::size_t level, std::span<Entry> set,
                                              Entry wanted, const Touch& how) {
  Entry* place = find_line(set, wanted);
  if (place == nullptr) {
    return neighbour_holds(path, level, wanted) ? wanted : miss(path, level, wanted, how);
  }
  if (how.others_read) {
    std::rotate(set.data(), place, place + 1);
    return wanted;
  }
  const Entry found = *place;
  *std::copy(place + 1, set.data() + set.size(), place) = 0;
  if ((found & dirty_bit) == 0) return wanted;
  written_back[tally_of(found, level)] -= weight;
  return found;
}

// Cores that share a victim cache supply each other. Chunks are contiguous, so the neighbours are enough.
bool LruCaches::neighbour_holds(const Path& path, std::size_t level, Entry wanted) {
  const std::size_t core = &path - paths_.data();
  return std::ranges::any_of(std::array{core - 1, core + 1}, [&](std::size_t other) {
    if (other >= paths_.size()) return false;
    const auto& theirs = paths_[other].caches;
    return theirs[level] == path.caches[level] && theirs[level - 1] != path.caches[level - 1] &&
           find_line(caches_[theirs[level - 1]].set_of(wanted), wanted) != nullptr;
  });
}

LruCaches::Entry LruCaches::miss(const Path& path, std::size_t level, Entry wanted, const Touch& how) {
  if (!how.stores || shapes_[level].write_allocate) how.fetched[level] += weight;
  return fetch(path, level + 1, wanted, how);
}

void LruCaches::insert(const Path& path, std::size_t level, std::span<Entry> set, Entry entry) {
  const Entry oldest = set.back();
  std::copy_backward(set.begin(), set.end() - 1, set.end());
  set[0] = entry;
  if ((entry & dirty_bit) != 0) written_back[tally_of(entry, level)] += weight;
  if (oldest != 0) pass_out(path, level, oldest);
}

std::size_t LruCaches::tally_of(Entry entry, std::size_t level) const {
  return ((entry >> 1) % max_accounts * shapes_.size()) + level;
}

void LruCaches::pass_out(const Path& path, std::size_t level, Entry entry) {
  const bool dirty = (entry & dirty_bit) != 0;
  if (level + 1 == shapes_.size() || (!dirty && !shapes_[level + 1].victim)) return;
  if (!dirty) evicted[tally_of(entry, level)] += weight;
  const auto set = caches_[path.caches[level + 1]].set_of(entry);
  Entry* place = find_line(set, entry);
  if (place == nullptr) return insert(path, level + 1, set, entry);
  if (!dirty || (*place & dirty_bit) != 0) return;
  *place = entry;
  written_back[tally_of(entry, level + 1)] += weight;
}

void LruCaches::count_dirty_lines(double each) {
  for (const Cache& cache : caches_) {
    for (const Entry entry : cache.entries) {
      if ((entry & dirty_bit) != 0) written_back[tally_of(entry, cache.level)] += each;
    }
  }
}

void LruCaches::start_counting() {
  std::ranges::fill(written_back, 0);
  std::ranges::fill(evicted, 0);
  count_dirty_lines(weight);
}

void LruCaches::finish_counting() { count_dirty_lines(-weight); }

void LruCaches::empty() {
  for (std::size_t level = 0; level < shapes_.size(); ++level) {
    for (const Path& path : paths_) {
      for (Entry& entry : caches_[path.caches[level]].entries) {
        if (entry != 0) pass_out(path, level, entry);
        entry = 0;
      }
    }
  }
}

}  // namespace cyclecast
