#include "engine/machine/machine_keys.hpp"

#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

using Group = FigureGroup;
using Count = MachineKey::Count;
using Number = MachineKey::Number;

constexpr bool required = true;
constexpr int most_cores_per_socket = 4096;

template <class Unit>
MachineKey::Measure positive(Unit& quantity) {
  return {&quantity.value, dimension_of(quantity)};
}

template <class Unit>
MachineKey::Measure cost(Unit& quantity) {
  return {&quantity.value, dimension_of(quantity), true};
}

template <class Rate>
MachineKey::Mix by_mix(ByMix<Rate>& rates) {
  return {{&rates.load.value, &rates.triad.value, &rates.copy.value, &rates.update.value,
           &rates.non_temporal.value},
          dimension_of(Rate{})};
}

MachineTable top_table(Machine& machine) {
  return {{},
          {{"clock", positive(machine.clock), Group::clock, "With one core busy.", required},
           {"all_core_clock", positive(machine.all_core_clock), Group::clock, "With a whole socket busy."},
           {"clock_share_256", Number{&machine.clock_share_256, 0.1, 1}, Group::clock,
            "Left under dense arithmetic on 256 bits."},
           {"clock_share_512", Number{&machine.clock_share_512, 0.1, 1}, Group::clock,
            "Left under any work on 512 bits."},
           {"line", positive(machine.line), Group::caches, "The cache line.", required}}};
}

MachineTable target_table(Target& target) {
  return {{"target"},
          {{"isa", &target.isa, Group::topology, "", required},
           {"cpu", &target.cpu, Group::topology, "LLVM's name.", required},
           {"gcc_cpu", &target.gcc_cpu, Group::topology, "gcc's name."},
           {"vector_bits", Count{&target.vector_bits, 64, 2048}, Group::topology, "The widest vector.",
            required}},
          required};
}

MachineTable topology_table(Topology& topology) {
  return {
      {"topology"},
      {{"sockets", Count{&topology.sockets, 1, 64}, Group::topology},
       {"cores_per_socket", Count{&topology.cores_per_socket, 1, most_cores_per_socket}, Group::topology,
        "Physical cores.", required},
       {"domains_per_socket", Count{&topology.domains_per_socket, 1, 256}, Group::topology, "NUMA domains."},
       {"largest_domain", Count{&topology.largest_domain, 0, most_cores_per_socket}, Group::topology,
        "Its cores; 0 if they are spread evenly."},
       {"threads_per_core", Count{&topology.threads_per_core, 1, 8}, Group::topology, "Hardware threads."}},
      required};
}

MachineTable cache_table(Cache& cache) {
  return {
      {"caches", cache.name},
      {{"size", positive(cache.size), Group::caches, "Of one such cache.", required},
       {"ways", Count{&cache.ways, 1, 1024}, Group::caches},
       {"shared_by", Count{&cache.shared_by, 1, most_cores_per_socket}, Group::caches, "Cores."},
       {"victim", &cache.victim, Group::caches, "Filled by evictions from the cache before it."},
       {"write_allocate", &cache.write_allocate, Group::caches},
       {"usable", Number{&cache.usable, 0.01, 1}, Group::refinements, "The share that data can fill."},
       {"bandwidth", positive(cache.bandwidth), Group::links, "Of the link towards the core.", required},
       {"write_bandwidth", positive(cache.write_bandwidth), Group::links, "The other way."},
       {"duplex", &cache.duplex, Group::links, "Half: the two directions take turns."},
       {"overlap", &cache.overlap, Group::links, "Whether this link's time overlaps with the others."},
       {"shared_bandwidth", positive(cache.shared_bandwidth), Group::links, "For all its cores together."},
       {"one_core", by_mix(cache.one_core), Group::links, "What one core's streams reach from here."},
       {"latency", positive(cache.latency), Group::latency},
       {"overlap_loss", Number{&cache.overlap_loss, 0, 1}, Group::refinements,
        "Beside arithmetic; 0 is as in [refinements]."},
       {"fill_loss", Number{&cache.fill_loss, 0, 1}, Group::refinements,
        "The same beside loads and stores."}}};
}

MachineTable memory_table(Memory& memory) {
  return {
      {"memory"},
      {{"bandwidth", by_mix(memory.bandwidth), Group::memory,
        "One saturated NUMA domain, write-allocates included.", required},
       {"one_core", by_mix(memory.one_core), Group::memory, "What one core's streams reach."},
       {"measured_at", positive(memory.measured_at), Group::memory, "The clock behind one_core."},
       {"on_chip", Number{&memory.on_chip, 0, 1}, Group::memory,
        "The share of one core's time that follows the clock."},
       {"cache_group", by_mix(memory.cache_group), Group::memory,
        "The most for the cores of one last-level cache."},
       {"unbalanced", positive(memory.unbalanced), Group::memory, "All cores reading pages of one domain."},
       {"remote", positive(memory.remote), Group::memory, "One domain's cores reading pages of another."},
       {"overlap", &memory.overlap, Group::links, "Whether this link's time overlaps with the others."},
       {"latency", positive(memory.latency), Group::latency},
       {"knee", Number{&memory.knee, 0, 1}, Group::memory, "How softly scaling saturates; 0 is sharp."},
       {"evasion_one_core", Number{&memory.evasion_one_core, 0, 1}, Group::memory,
        "The share of write-allocates avoided."},
       {"evasion_saturated", Number{&memory.evasion_saturated, 0, 1}, Group::memory,
        "The same on a saturated bus."}},
      required};
}

MachineTable refinements_table(Refinements& terms) {
  constexpr Group group = Group::refinements;
  return {
      {"refinements"},
      {{"split_load", cost(terms.split_load), group, "Extra time of a load that crosses a cache line."},
       {"split_store", cost(terms.split_store), group, "The same for a store."},
       {"outstanding_misses", Number{&terms.outstanding_misses, 1, 4096}, group,
        "In flight without prefetching."},
       {"prefetch_streams", Count{&terms.prefetch_streams, 0, 4096}, group,
        "Streams that the prefetchers follow; 0 is any number."},
       {"many_streams_slowdown", Number{&terms.many_streams_slowdown, 0, 100}, group,
        "Of memory with twice as many; 0 is by the latency."},
       {"mixed_miss_stall", cost(terms.mixed_miss_stall), group, "For hits in L2 among misses to memory."},
       {"prefetch_start_up", cost(terms.prefetch_start_up), group,
        "This much of each stream comes unprefetched."},
       {"overlap_loss", Number{&terms.overlap_loss, 0, 1}, group,
        "Lost when computing and streaming take equally long."},
       {"stream_gain", Number{&terms.stream_gain, 0, 0.9}, group,
        "Saved by one core on many streams from memory."},
       {"crowded_miss", cost(terms.crowded_miss), group, "Each miss of L1, if all fall into one set."},
       {"paced_gain", Number{&terms.paced_gain, 0, 0.9}, group, "Has no effect."},
       {"stream_loss", Number{&terms.stream_loss, 0, 1}, group,
        "Lost in saturated memory for each stream beyond four."}}};
}

MachineTable peak_table(Peak& peak, const char* precision, bool needed) {
  return {{"peak", precision},
          {{"chain", positive(peak.chain), Group::peak, "Scalar, each operation waiting for the last."},
           {"scalar", positive(peak.scalar), Group::peak, "", required},
           {"simd", positive(peak.simd), Group::peak, "Adds and multiplies.", required},
           {"fma", positive(peak.fma), Group::peak},
           {"fma_and_add", positive(peak.fma_and_add), Group::peak, "With additions on units of their own."}},
          needed};
}

MachineTable team_cost_table(TeamCost& times, const char* construct) {
  return {{"threads", construct},
          {{"one_core", cost(times.one_core), Group::threads},
           {"two_cores", cost(times.two_cores), Group::threads},
           {"all_cores", cost(times.all_cores), Group::threads}}};
}

MachineTable system_table(SystemCosts& costs) {
  constexpr Group group = Group::threads;
  return {{"system"},
          {{"page_fault", positive(costs.page_fault), group, "The first touch of 4 KiB."},
           {"page_release", positive(costs.page_release), group, "Giving them back."},
           {"allocation", positive(costs.allocation), group, "A malloc with its free."},
           {"message", positive(costs.message), group, "A short one between two ranks."}}};
}

MachineTable accelerator_table(Accelerator& device) {
  constexpr Group group = Group::accelerator;
  return {
      {"accelerator"},
      {{"name", &device.name, group, "", required},
       {"peak_double", positive(device.peak_double), group, "", required},
       {"peak_single", positive(device.peak_single), group, "", required},
       {"memory", positive(device.memory), group, "", required},
       {"cache", positive(device.cache), group, "The last level, which all its threads share.", required},
       {"bandwidth", positive(device.bandwidth), group, "Of its own memory, sustained.", required},
       {"link_bandwidth", positive(device.link_bandwidth), group, "To and from the host.", required},
       {"link_latency", cost(device.link_latency), group, "Of one transfer.", required},
       {"launch_latency", cost(device.launch_latency), group, "Of one kernel that the host waits for.",
        required},
       {"queued_launch", cost(device.queued_launch), group, "Of one among many; 0 for launch_latency."},
       {"graph_launch", cost(device.graph_launch), group, "Of one in a graph; 0 for half of a queued one."},
       {"cache_bandwidth", cost(device.cache_bandwidth), group, "Its peak; 0 for twice the memory's."},
       {"clock", positive(device.clock), group, ""},
       {"threads", Count{&device.threads, 0, 1 << 30}, group,
        "That it holds at once; 0 if any launch fills it."},
       {"sector", positive(device.sector), group, "The least that its cache and memory move."},
       {"cache_wait", cost(device.cache_wait), group,
        "For which a load from the cache holds a thread's place."},
       {"memory_wait", cost(device.memory_wait), group, "Likewise from memory."},
       {"coherent", &device.coherent, group, "Host and device can use each other's memory in place."},
       {"validated", &device.validated, group, "These figures were scored against measurements."},
       {"fitted_to", &device.fitted_to, group, "The rows that gave them."}}};
}

}  // namespace

std::vector<MachineTable> tables_of(Machine& machine) {
  std::vector tables{top_table(machine), target_table(machine.target), topology_table(machine.topology)};
  for (Cache& cache : machine.caches) tables.push_back(cache_table(cache));
  tables.push_back(memory_table(machine.memory));
  tables.push_back(refinements_table(machine.refinements));
  tables.push_back(peak_table(machine.peak_double, "double", required));
  tables.push_back(peak_table(machine.peak_single, "single", !required));
  tables.push_back(team_cost_table(machine.fork, "fork"));
  tables.push_back(team_cost_table(machine.barrier, "barrier"));
  tables.push_back(team_cost_table(machine.reduction, "reduction"));
  tables.push_back(team_cost_table(machine.chunk, "chunk"));
  tables.push_back(system_table(machine.system));
  if (machine.accelerator) tables.push_back(accelerator_table(*machine.accelerator));
  return tables;
}

}  // namespace cyclecast
