// Set-associative LRU caches with write-back, for the cores that share the outermost one.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/cache/hierarchy.hpp"

namespace cyclecast {

class LruCaches {
 public:
  static constexpr int line_bits = 47;
  static constexpr int max_accounts = 1 << (63 - line_bits);

  struct Touch {
    int account = 0;
    bool stores = false;
    bool others_read = false;   // A victim cache then keeps its copy.
    std::span<double> fetched;  // By link: a miss adds `weight` here.
  };

  LruCaches(const Hierarchy& hierarchy, int accounts);

  [[nodiscard]] int cores() const { return paths_.size(); }
  [[nodiscard]] double lines() const { return lines_; }  // That all of them can hold.

  // True if memory had to supply the line.
  bool touch(int core, std::uint64_t line, const Touch& how);
  void empty();
  // Around the stretch for which `written_back` and `evicted` are to count.
  void start_counting();
  void finish_counting();

  double weight = 1;  // Of each line that crosses a link from now on.
  // Lines, by account and then by link. A write-back counts when the line turns dirty in the cache that it
  // must leave, so that a short window sees its own share. Those that have not left in the end are taken off.
  std::vector<double> written_back, evicted;

 private:
  // A line, its account and a dirty bit. Zero is a free place.
  using Entry = std::uint64_t;

  struct Cache {
    std::uint64_t sets = 1;
    bool masks = false;  // The number of sets is a power of two.
    int ways = 1;
    std::size_t level = 0;
    std::vector<Entry> entries;  // By set, the latest first.

    std::span<Entry> set_of(Entry entry);
  };

  struct Path {
    std::vector<int> caches;  // By level.
  };

  Entry fetch(const Path& path, std::size_t level, Entry wanted, const Touch& how);
  Entry fetch_from_victim(const Path& path, std::size_t level, std::span<Entry> set, Entry wanted,
                          const Touch& how);
  bool neighbour_holds(const Path& path, std::size_t level, Entry wanted);
  Entry miss(const Path& path, std::size_t level, Entry wanted, const Touch& how);
  void insert(const Path& path, std::size_t level, std::span<Entry> set, Entry entry);
  void pass_out(const Path& path, std::size_t level, Entry entry);
  void count_dirty_lines(double each);
  [[nodiscard]] std::size_t tally_of(Entry entry, std::size_t level) const;

  std::vector<CacheShape> shapes_;
  std::vector<Cache> caches_;
  std::vector<Path> paths_;  // By core.
  double lines_ = 0;
  bool from_memory_ = false;
};

}  // namespace cyclecast
