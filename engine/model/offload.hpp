// The time of a program on an accelerator. A kernel takes
//
//   T = launch + (throughput^3 + waiting^3)^(1/3)
//
// `throughput` is the longest of flops over the peak, the cache's sectors over its rate and memory's over its
// own. `waiting` is Little's law: a device holds so many threads, and each keeps its place while it waits for
// its loads. 10^8 threads that each wait 1 us, on a device that holds 250,000, take 400 us however little
// they move. The cubes round the corner where both limits meet. A transfer takes the link's latency plus its
// bytes over the link's bandwidth.
//
// It ignores the first cache but for neighbours in a row, shared memory, threads that diverge, registers that
// keep a device from holding all its threads, and any overlap of kernels and transfers.
#pragma once

#include <string>
#include <vector>

#include "engine/machine/machine.hpp"
#include "engine/support/position.hpp"

namespace cyclecast {

enum class Launch { waited, queued, graph };

// With the defaults of what the file leaves out.
[[nodiscard]] Seconds launch_cost(const Accelerator& device, Launch launch);
[[nodiscard]] BytesPerSecond cache_rate_of(const Accelerator& device);

// An innermost loop, with its part of the loops round it. Amounts are for all its launches.
struct DeviceLoop {
  Flops flops;  // A lone add or multiply counts two, as it takes the place of a multiply-add.
  Bytes bytes;  // To and from the device's memory.
  int element_bytes = 8;
  double launches = 0;            // None if they count with another loop of its kernel.
  double divides = 0, calls = 0;  // Divides and roots, and calls to math functions as simple as exp.
  Launch launch = Launch::waited;
  double results = 0;  // Launches whose reduction the host waits for.
  Bytes cache_bytes;
  double atomics = 0;
  double grids = 0, threads = 0;  // Launches of its kernel, and the threads of each.
  double waits = 0;               // Of a thread, one after another.
};

struct Transfer {
  std::string array;
  Bytes bytes;  // Each time.
  double times = 1;
  enum class Cause { region, update, host_loop, once } cause = Cause::region;
  Position place;
  bool to_device = true;
};

struct DeviceWork {
  std::vector<DeviceLoop> loops;
  Seconds on_host;
  std::vector<Transfer> transfers;
  Bytes footprint;  // Of the arrays that the device uses.
  // Those that are taken to be there already.
  double resident_arrays = 0;
  Bytes resident_bytes;
};

struct DeviceLoopTime {
  Seconds kernel, launches, results;
  std::string_view bound;  // Of `kernel`: "compute", "memory", "cache", "atomics" or "latency".

  [[nodiscard]] Seconds total() const { return kernel + launches + results; }
};

struct DeviceTime {
  std::vector<DeviceLoopTime> loops;
  Seconds kernels, launches, results, on_host, transfers;
  Seconds resident;        // Their sum.
  Seconds copied;          // The same if the resident arrays go to the device and back on each pass.
  std::string bottleneck;  // Of `resident`: a loop's bound, "launches", "copies" or "serial loops".
  bool fits = true;        // In the device's memory.
};

[[nodiscard]] Seconds time_of(const Transfer& transfer, const Accelerator& device);
[[nodiscard]] DeviceTime device_time(const Accelerator& device, const DeviceWork& work);

}  // namespace cyclecast
