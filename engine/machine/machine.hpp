// A machine, as its file describes it; docs/machine-files.md has every key. An optional figure that is zero
// was not given, and the model does without it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/machine/port_model.hpp"
#include "engine/machine/target.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

// Bandwidth by the mix of reads and writes. It counts the lines really read (write-allocates too) and the
// dirty lines written, but no clean evictions. The model interpolates between the figures given; `load` must
// be one.
template <class Rate>
struct ByMix {
  Rate load;          // Reads only.
  Rate triad;         // 4 reads to 1 write: a = b + c * d.
  Rate copy;          // 2 to 1: a = b, or daxpy.
  Rate update;        // 1 to 1: a = s * a.
  Rate non_temporal;  // Writes only.

  [[nodiscard]] bool given() const { return load.value > 0; }
  bool operator==(const ByMix&) const = default;
};

enum class Duplex { half, full };

// A cache, and the link from it towards the core. That of L1 leads to the registers: the port model times it,
// so only the rooflines use its bandwidths, and `overlap` says whether T_nOL overlaps with transfers.
struct Cache {
  std::string name;  // "L1"
  Bytes size;
  int ways = 8;
  int shared_by = 1;    // Cores.
  bool victim = false;  // Filled by what the cache nearer the core evicts, clean or dirty.
  bool write_allocate = true;
  double usable = 1;  // The share of `size` that a loop's data can fill before reuses start to miss.

  BytesPerCycle bandwidth;        // Of one core's link.
  BytesPerCycle write_bandwidth;  // Optional, where it differs.
  Duplex duplex = Duplex::half;
  bool overlap = false;
  BytesPerCycle shared_bandwidth;  // Optional: the most that one such cache moves for all its cores.
  ByMix<BytesPerCycle> one_core;   // Optional: what one core's streams reach with their data here.
  Cycles latency;                  // Optional: of a dependent load that hits here.
  // Optional, in place of Refinements::overlap_loss for lines from here: beside arithmetic, and beside loads
  // and stores, which compete with the arriving lines for L1.
  double overlap_loss = 0, fill_loss = 0;

  bool operator==(const Cache&) const = default;
};

struct Memory {
  ByMix<BytesPerSecond> bandwidth;    // Of one NUMA domain, saturated.
  ByMix<BytesPerSecond> one_core;     // Optional: what one core's streams reach.
  ByMix<BytesPerSecond> cache_group;  // Optional: the most that the cores of one last-level cache reach.
  BytesPerSecond unbalanced;          // Optional: all cores reading pages of one domain.
  BytesPerSecond remote;              // Optional: one domain's cores reading pages of another.
  // Optional: the clock behind `one_core`, and the share of that time which is spent on the chip and follows
  // it.
  Hertz measured_at;
  double on_chip = 0;
  bool overlap = false;
  Seconds latency;    // Optional: of a dependent load.
  double knee = 0.5;  // p0 / T_mem of the scaling model, from 0 (a sharp knee) to 1.
  // The share of write-allocates that streams of whole-line stores avoid.
  double evasion_one_core = 0, evasion_saturated = 0;

  bool operator==(const Memory&) const = default;
};

// Parameters of engine/model/refinements/, which has their formulas, each with the loop that measures it.
struct Refinements {
  // What one access that crosses a cache line adds to the load/store time: a misaligned stream in L1.
  Cycles split_load, split_store;
  // Misses in flight when no prefetcher helps: latency over the time per line of independent random loads.
  // The default is the number of L1 fill buffers of Intel's cores from Nehalem to Broadwell.
  double outstanding_misses = 10;
  // Optional. Up to this many streams are prefetched, and none of twice as many: a sum over more and more
  // arrays.
  int prefetch_streams = 0;
  // Optional. How many times as long those from memory then take; without it, each line is a miss.
  double many_streams_slowdown = 0;
  // The start of each stream comes unprefetched, this much of it: short runs at random places.
  Bytes prefetch_start_up;
  // How much longer than either a loop takes whose in-core and streaming times are equal, as a share: a
  // stream padded with arithmetic.
  double overlap_loss = 0;
  // What each of a core's streams beyond a triad's four adds to the time of saturated memory, as a share:
  // more streams keep fewer DRAM pages open.
  double stream_loss = 0;
  // The wait when a hit in L2 meets a miss to memory: streams from memory that read their rows again.
  Cycles mixed_miss_stall;
  // One core's time per line from memory is 1 - stream_gain * (1 - 1 / n) with n streams, as each has its own
  // prefetches in flight: sums over 2 to 8 arrays.
  double stream_gain = 0;
  // The time for each miss of L1 when all fall into one set: loads that lie whole pages apart, from L2.
  Cycles crowded_miss;
  double paced_gain = 0;  // Has no effect; stored files and readers of the JSON have it.

  int rule_left_out = -1;  // No key: a place in refinement_order, to see what that rule earns.

  bool operator==(const Refinements&) const = default;
};

struct Topology {
  int sockets = 1, cores_per_socket = 1, domains_per_socket = 1, threads_per_core = 1;
  int largest_domain = 0;  // Optional: its cores, if domains differ by more than one.

  [[nodiscard]] int cores() const { return sockets * cores_per_socket; }
  [[nodiscard]] int domains() const { return sockets * domains_per_socket; }
  // Of the largest, which sets a team's pace.
  [[nodiscard]] int cores_per_domain() const {
    return largest_domain > 0 ? largest_domain
                              : (cores_per_socket + domains_per_socket - 1) / domains_per_socket;
  }
  bool operator==(const Topology&) const = default;
};

// One core's roofline ceilings.
struct Peak {
  FlopsPerCycle chain;  // Optional: scalar, each operation waiting for the last.
  FlopsPerCycle scalar;
  FlopsPerCycle simd;         // Adds and multiplies.
  FlopsPerCycle fma;          // Optional.
  FlopsPerCycle fma_and_add;  // Optional, where additions have units of their own.

  bool operator==(const Peak&) const = default;
};

// By the size of the team; the model interpolates in its logarithm.
struct TeamCost {
  Seconds one_core, two_cores, all_cores;

  bool operator==(const TeamCost&) const = default;
};

// What the operating system and the run-time libraries take. All are optional.
struct SystemCosts {
  Seconds page_fault;    // The first touch of a small page ...
  Seconds page_release;  // ... and giving it back.
  Seconds allocation;    // A malloc with its free, without new pages.
  Seconds message;       // A short one between two processes.

  bool operator==(const SystemCosts&) const = default;
};

struct Accelerator {
  std::string name;
  FlopsPerSecond peak_double, peak_single;
  Bytes memory, cache;
  BytesPerSecond bandwidth;       // Of its own memory, with enough requests in flight.
  BytesPerSecond link_bandwidth;  // To and from the host, sustained.
  Seconds link_latency;           // Of one transfer.
  Seconds launch_latency;         // Of one kernel, until the host knows that it is done.
  // Zero stands for what follows from the figures above.
  Seconds queued_launch, graph_launch;
  BytesPerSecond cache_bandwidth;
  Hertz clock{1.5e9};
  int threads = 0;  // That it holds at once; 0 if any launch is taken to fill it.
  Bytes sector{32};
  // For how long a load holds its thread's place on a busy device, with the start of the next thread there.
  Cycles cache_wait{1200};
  Seconds memory_wait{1.05e-6};
  bool coherent = false;  // Each side can use the other's memory in place.
  bool validated = false;
  std::string fitted_to;  // Rows of measurements that gave its figures.

  bool operator==(const Accelerator&) const = default;
};

// Figures that come from one place.
enum class FigureGroup {
  topology,
  clock,
  caches,
  links,
  memory,
  latency,
  refinements,
  peak,
  threads,
  core,
  accelerator
};
enum class Standing { measured, published, estimated };

struct Provenance {
  Standing standing = Standing::estimated;
  std::string source;

  bool operator==(const Provenance&) const = default;
};

struct Machine {
  std::string name, description;
  Target target;
  Hertz clock;
  Hertz all_core_clock;  // Optional: with every core of a socket busy.
  // What is left of either under dense arithmetic on 256 bits, and under any work on 512.
  double clock_share_256 = 1, clock_share_512 = 1;
  Bytes line;
  Topology topology;
  std::vector<Cache> caches;  // From the core outwards. Link i joins cache i to the next, or to memory.
  Memory memory;
  Refinements refinements;
  Peak peak_double;
  Peak peak_single;  // Optional: by default, twice the lanes.
  TeamCost fork;     // An empty OpenMP parallel loop, with its closing barrier.
  TeamCost barrier;
  TeamCost reduction;  // What combining the members' results adds to a loop.
  TeamCost chunk;      // Between two chunks from one queue, when all members ask at once.
  SystemCosts system;
  PortModel core;
  std::optional<Accelerator> accelerator;
  std::string host;  // In a comparison, where it stands for its accelerator: the name of its CPU.

  std::map<FigureGroup, Provenance> provenance;  // A group that is not here is estimated.
  // A calibration's record, as shares, by any name ("memory.bandwidth.load"). No prediction reads them.
  std::map<std::string, double> spreads, residuals;
  std::vector<std::string> overrides;  // Applied since the file was read, as KEY=VALUE.

  [[nodiscard]] std::string level_name(std::size_t level) const {
    return level < caches.size() ? caches[level].name : "MEM";
  }
  [[nodiscard]] std::string link_name(std::size_t link) const {
    return level_name(link) + "-" + level_name(link + 1);
  }
  [[nodiscard]] double clock_share(int vector_bits) const {
    return vector_bits > 256 ? clock_share_512 : vector_bits == 256 ? clock_share_256 : 1;
  }
  // Whether the time of this level's link towards the core overlaps with the others.
  [[nodiscard]] bool overlaps(std::size_t level) const {
    return level < caches.size() ? caches[level].overlap : memory.overlap;
  }
  bool operator==(const Machine&) const = default;
};

}  // namespace cyclecast
