// The machine that we run on, as far as the affinity mask lets us use it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/machine/target.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

struct HostCore {
  int cpu = 0;  // The system's number for its first hardware thread.
  int socket = 0, domain = 0;
};

struct HostCache {
  Bytes size, line;
  int ways = 0;            // 0: not reported.
  int shared_by = 1;       // Among the cores that we may use.
  bool inclusive = false;  // Reported to hold all that the caches nearer the core hold.
};

struct Host {
  std::string model;
  std::vector<HostCore> cores;    // Neighbours first: cores that share a cache or a domain are adjacent.
  std::vector<HostCache> caches;  // The first core's data caches, from the core outwards.
  int threads_per_core = 1;
};

// Read once, on the first call of either this or Pin.
[[nodiscard]] const Host& host();

[[nodiscard]] Target host_target();
[[nodiscard]] bool host_has(std::string_view feature);  // By LLVM's name: "avx2", "fma", "sve".

// What can be allocated without swapping, within the control group's limit.
[[nodiscard]] Bytes available_memory();

// Keeps the calling thread on these of host().cores while it lives.
class Pin {
 public:
  explicit Pin(int core = 0) : Pin(std::vector{core}) {}
  explicit Pin(const std::vector<int>& cores);
  ~Pin();
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;

 private:
  std::vector<int> previous_cpus_;
};

}  // namespace cyclecast
