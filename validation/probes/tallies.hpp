// What one thread sees of branches, trips and indices.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "validation/probes/storage.hpp"

namespace cyclecast::probes {

struct Tally {
  std::int32_t site = 0;
  std::int64_t events = 0;  // Tests, runs of a loop, sampled accesses, or calls by other threads.
  std::int64_t sum = 0;     // Tests that held, trips, or accesses near a recent one.
  std::int64_t mispredicted = 0;
  std::uintptr_t lowest = std::numeric_limits<std::uintptr_t>::max(), highest = 0;

  void add(const Tally& other);
};

// The part of a call's profile that adds up.
struct Totals {
  std::int64_t operations = 0, allocations = 0, allocated_bytes = 0, page_faults = 0;
  std::int64_t held = 0, most_held = 0;  // Blocks that were allocated and not yet released.
  List<Tally> tallies;

  void add(const Tally& tally);
  void add(const Totals& other);
  void clear();
};

class Tallies {
 public:
  // An access is near if its cache line, or one beside it, is among about this many recent ones.
  static constexpr int recent_lines = 64, line_bytes = 64;

  void branch(std::int32_t site, bool holds);
  void trips(std::int32_t site, std::int64_t trips);
  void index(std::int32_t site, std::uintptr_t address);
  void count(std::int32_t site) { ++at(site).tally.events; }
  void work(std::int64_t operations) { pending_.operations += operations; }
  void allocate(std::int64_t bytes);
  void release() { --pending_.held; }

  // Hands over all that was seen since the last time.
  void move_to(Totals& totals);

 private:
  static constexpr int history_bits = 8;

  struct Site {
    Tally tally;
    bool touched = false;
    std::uint32_t history = 0;  // A loop's last trips, or an access's place in its round of sampling.
    std::array<std::uint32_t, 1 << history_bits> table{};  // Predictions, or recent lines.
  };

  Site& at(std::int32_t site);
  [[gnu::noinline]] Site& touch(std::int32_t site);

  List<Site*> sites_, touched_;
  Totals pending_;
  std::uint8_t outcomes_ = 0;  // Of the last branches.
};

}  // namespace cyclecast::probes
