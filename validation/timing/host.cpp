#include "validation/timing/host.hpp"

#include <hwloc.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>
#include <sys/prctl.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>

#include "engine/support/error.hpp"
#include "validation/diagnostics.hpp"
#include "validation/timing/control_group.hpp"

namespace cyclecast {
namespace {

using CpuSet = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

CpuSet cpu_set(const std::vector<int>& cpus) {
  CpuSet set(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  for (const int cpu : cpus) hwloc_bitmap_set(set.get(), cpu);
  return set;
}

hwloc_topology_t host_topology() {
  static hwloc_topology_t topology = [] {
    hwloc_topology_t loaded = nullptr;
    hwloc_topology_init(&loaded);
    if (hwloc_topology_load(loaded) != 0) throw Unsupported(says::host_topology_unknown({}));
    const CpuSet mask = cpu_set({});
    hwloc_get_cpubind(loaded, mask.get(), HWLOC_CPUBIND_PROCESS);
    hwloc_topology_restrict(loaded, mask.get(), HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
    return loaded;
  }();
  return topology;
}

std::vector<HostCache> caches_above(hwloc_obj_t core) {
  std::vector<HostCache> caches;
  for (hwloc_obj_t above = core->parent; above != nullptr; above = above->parent) {
    if (hwloc_obj_type_is_dcache(above->type) == 0) continue;
    const auto& cache = above->attr->cache;
    const char* const inclusive = hwloc_obj_get_info_by_name(above, "Inclusive");
    caches.push_back({Bytes(cache.size), Bytes(cache.linesize), std::max(cache.associativity, 0),
                      hwloc_get_nbobjs_inside_cpuset_by_type(host_topology(), above->cpuset, HWLOC_OBJ_CORE),
                      inclusive != nullptr && *inclusive == '1'});
  }
  return caches;
}

Host read_host() {
  hwloc_topology_t topology = host_topology();
  Host found{.model = llvm::sys::getHostCPUName().str()};
  for (hwloc_obj_t core = nullptr; (core = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_CORE, core));) {
    hwloc_obj_t socket = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, core);
    found.cores.push_back({.cpu = hwloc_bitmap_first(core->cpuset),
                           .socket = socket ? static_cast<int>(socket->logical_index) : 0,
                           .domain = hwloc_bitmap_first(core->nodeset)});
    if (found.cores.size() > 1) continue;
    found.caches = caches_above(core);
    found.threads_per_core = std::clamp(hwloc_bitmap_weight(core->cpuset), 1, 8);
    if (const char* model = socket ? hwloc_obj_get_info_by_name(socket, "CPUModel") : nullptr) {
      found.model = model;
    }
  }
  if (found.cores.empty()) throw Unsupported(says::host_topology_unknown({}));
  // More busy cores than the quota allows would be throttled.
  const double allowed = std::max(1.0, control_group_limits().cores);
  if (allowed < static_cast<double>(found.cores.size()))
    found.cores.resize(static_cast<std::size_t>(allowed));
  return found;
}

int host_vector_bits() {
  if (host_has("sve")) return 8 * (prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK);
  if (host_has("avx512f")) return 512;
  return host_has("avx") ? 256 : 128;
}

}  // namespace

const Host& host() {
  static const Host instance = read_host();
  return instance;
}

Target host_target() {
  return {.isa = llvm::sys::getProcessTriple().starts_with("aarch64") ? Isa::aarch64 : Isa::x86_64,
          .cpu = llvm::sys::getHostCPUName().str(),
          .vector_bits = host_vector_bits()};
}

bool host_has(std::string_view feature) {
  static const auto features = llvm::sys::getHostCPUFeatures();
  return features.lookup(feature);
}

Bytes available_memory() {
  std::ifstream info("/proc/meminfo");
  double kibibytes = 0;
  for (std::string word; info >> word;) {
    if (word == "MemAvailable:") info >> kibibytes;
  }
  return {std::min(1024 * kibibytes, control_group_limits().memory.value)};
}

Pin::Pin(const std::vector<int>& cores) {
  std::vector<int> cpus;
  for (const int core : cores) cpus.push_back(host().cores.at(core).cpu);
  const CpuSet previous = cpu_set({});
  hwloc_get_cpubind(host_topology(), previous.get(), HWLOC_CPUBIND_THREAD);
  for (int cpu = -1; (cpu = hwloc_bitmap_next(previous.get(), cpu)) >= 0;) previous_cpus_.push_back(cpu);
  if (hwloc_set_cpubind(host_topology(), cpu_set(cpus).get(), HWLOC_CPUBIND_THREAD) != 0) {
    throw Unsupported(says::thread_not_pinned({}, std::strerror(errno)));
  }
}

Pin::~Pin() { hwloc_set_cpubind(host_topology(), cpu_set(previous_cpus_).get(), HWLOC_CPUBIND_THREAD); }

}  // namespace cyclecast
