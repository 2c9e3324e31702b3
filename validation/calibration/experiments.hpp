// What calibration measures, and what comes of it, as plain values.
#pragma once

#include <vector>

#include "engine/machine/machine.hpp"
#include "validation/calibration/loops.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast {

enum class Purpose {
  mix,           // Streams of each mix of reads and writes, in each level, on one core.
  capacity,      // A read stream over more and more of a cache.
  misaligned,    // Streams in L1 whose every access crosses a line.
  few_streams,   // From memory, on one core.
  many_streams,  // From memory, on one core and on a domain.
  padded,        // A stream with more and more arithmetic, in each level.
  reloaded,      // Streams from a cache whose elements are loaded again from L1, as neighbours.
  stencil,       // Streams from memory whose rows come again from L2.
  latency,       // Dependent scattered loads in each level.
  random_lines,  // Independent ones from memory.
  crowded,       // Independent ones from L2 that all fall into one set of L1.
  short_runs,    // Short streams at scattered places in memory.
  peak,          // Arithmetic alone.
  team,          // Streams on several cores of the first domain.
  remote,        // The second domain's cores, reading pages of the first.
  unbalanced     // All cores, reading pages of the first domain.
};

struct Experiment {
  Purpose purpose = Purpose::mix;
  SyntheticLoop loop;
  std::size_t level = 0;  // Where the data lies; past the caches, in memory.
  Bytes footprint;        // Of all arrays and cores together. In memory: of one sample.
  int cores = 1, first_core = 0;

  [[nodiscard]] const StreamingLoop& stream() const { return std::get<StreamingLoop>(loop); }
};

// A clock above this share of another counts as the same.
constexpr double same_clock = 0.97;

// Times are each core's: for a stream, per line of each array; otherwise per repeat.
struct TimedProbe : Experiment {
  Cycles cycles;      // The low quantile. For memory, the lower quartile, in cycles of the recording's clock.
  double spread = 0;  // Between the quartiles or over the run, whichever is more, as a share.
  Hertz clock;
  double stretch = 1;  // How many of these cycles pass in one of the core's.
};

struct Recording {
  std::vector<TimedProbe> readings;
  Hertz clock;  // With one core busy.
  double clock_spread = 0;

  [[nodiscard]] std::vector<TimedProbe> of(Purpose purpose) const;
  [[nodiscard]] std::vector<TimedProbe> of(Purpose purpose, std::size_t level) const;
};

// What the system reports, without a figure that needs timing. Throws Unsupported if it reports no cache.
[[nodiscard]] Machine outline_of(const Host& host, const Target& target);

// The same mix in eight streams, with which a few cores come closer to saturating memory.
[[nodiscard]] StreamingLoop several_of(StreamingLoop mix);

// The vector width with which this loop may lower the clock; 0 if it leaves the clock alone.
[[nodiscard]] int straining_bits(const SyntheticLoop& loop);

// Those that may lower the clock come last, since it takes a while to recover.
[[nodiscard]] std::vector<Experiment> experiments_for(const Machine& outline, bool has_fma);

// The mixes of ByMix, and a stream that only stores. Their vector width is not set.
constexpr StreamingLoop load_stream{.loads = 1}, triad_stream{.loads = 3, .stores = 1},
    copy_stream{.loads = 1, .stores = 1}, update_stream{.updates = 1}, store_stream{.stores = 1},
    non_temporal_stream{.stores = 1, .non_temporal = true};

}  // namespace cyclecast
