#include <fmt/core.h>

#include <ostream>

#include "engine/machine/catalogue.hpp"
#include "engine/machine/machine_keys.hpp"
#include "engine/model/offload.hpp"
#include "engine/report/machine_report.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

template <class Rate>
std::string mixes_text(const ByMix<Rate>& rates) {
  const std::array values{rates.load, rates.triad, rates.copy, rates.update, rates.non_temporal};
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].value > 0) parts.push_back(fmt::format("{} {}", mix_names[i], readable(values[i])));
  }
  return joined(parts, ", ");
}

void write_fact(std::ostream& out, std::string_view label, const std::string& text) {
  if (!text.empty()) out << fmt::format("  {:<17}{}\n", label, text);
}

void write_processor(std::ostream& out, const Machine& machine) {
  const Topology& topology = machine.topology;
  write_fact(out, "cores",
             fmt::format("{} ({} x {}), {} per NUMA domain", topology.cores(), topology.sockets,
                         topology.cores_per_socket, topology.cores_per_domain()));
  write_fact(out, "clock",
             readable(machine.clock) + (machine.all_core_clock.value > 0
                                            ? ", " + readable(machine.all_core_clock) + " with all cores busy"
                                            : ""));
  write_fact(out, "target",
             fmt::format("{} ({}), {}-bit vectors, {} lines", machine.target.cpu,
                         isa_names[static_cast<int>(machine.target.isa)], machine.target.vector_bits,
                         readable(machine.line)));
  write_fact(out, "peak",
             readable(std::max(machine.peak_double.simd, machine.peak_double.fma)) +
                 " per core in double precision");
}

void write_caches(std::ostream& out, const Machine& machine) {
  out << fmt::format("\n  {:<7}{:>10}{:>6}{:>7}  {:<8}{:>10}  {:<8}{}\n", "cache", "size", "ways", "cores",
                     "filled", "link", "duplex", "overlaps");
  for (const Cache& cache : machine.caches) {
    out << fmt::format("  {:<7}{:>10}{:>6}{:>7}  {:<8}{:>10}  {:<8}{}\n", cache.name, readable(cache.size),
                       cache.ways, cache.shared_by, cache.victim ? "victims" : "on miss",
                       readable(cache.bandwidth), duplex_names[static_cast<int>(cache.duplex)],
                       cache.overlap ? "yes" : "no");
  }
}

void write_memory(std::ostream& out, const Memory& memory) {
  out << "\nMemory, write-allocates included\n";
  write_fact(out, "one NUMA domain", mixes_text(memory.bandwidth));
  write_fact(out, "one cache group", mixes_text(memory.cache_group));
  write_fact(out, "one core", mixes_text(memory.one_core));
  write_fact(out, "overlaps", memory.overlap ? "yes" : "no");
  if (memory.latency.value > 0) write_fact(out, "latency", readable(memory.latency));
  if (memory.evasion_saturated > 0) {
    write_fact(out, "write-allocates",
               fmt::format("{:.0f}% avoided on one core, {:.0f}% when saturated",
                           100 * memory.evasion_one_core, 100 * memory.evasion_saturated));
  }
}

void write_accelerator(std::ostream& out, const Accelerator& device) {
  out << "\nAccelerator: " << device.name << '\n';
  write_fact(out, "peak",
             fmt::format("{} double, {} single", readable(device.peak_double), readable(device.peak_single)));
  write_fact(out, "memory", fmt::format("{} at {}", readable(device.memory), readable(device.bandwidth)));
  write_fact(out, "host link",
             fmt::format("{}, {} per transfer{}", readable(device.link_bandwidth),
                         readable(device.link_latency), device.coherent ? ", coherent" : ""));
  write_fact(out, "cache",
             fmt::format("{} at {}, in sectors of {}", readable(device.cache),
                         readable(cache_rate_of(device)), readable(device.sector)));
  if (device.threads > 0)
    write_fact(out, "threads", fmt::format("{} at once, at {}", device.threads, readable(device.clock)));
  write_fact(
      out, "launch",
      fmt::format("{} waited for, {} queued, {} in a graph", readable(launch_cost(device, Launch::waited)),
                  readable(launch_cost(device, Launch::queued)),
                  readable(launch_cost(device, Launch::graph))));
}

void write_sources(std::ostream& out, const Machine& machine) {
  out << "\nSources\n";
  for (std::size_t i = 0; i < figure_group_names.size(); ++i) {
    const auto group = static_cast<FigureGroup>(i);
    if (group == FigureGroup::accelerator && !machine.accelerator) continue;
    const auto [standing, source] = provenance_of(machine, group);
    write_fact(out, figure_group_names[i],
               fmt::format("{}{}{}", standing_names[static_cast<int>(standing)], source.empty() ? "" : ": ",
                           source));
  }
  write_fact(out, "overridden", joined(machine.overrides, ", "));
}

}  // namespace

void write_machine_list(std::ostream& out, std::span<const Machine> machines) {
  constexpr std::string_view row = "{:<20}{:>8}{:>9}  {:<11}{}\n";
  out << fmt::format(row, "name", "cores", "clock", "memory", "description");
  for (const Machine& machine : machines) {
    out << fmt::format(row, machine.name,
                       fmt::format("{} x {}", machine.topology.sockets, machine.topology.cores_per_socket),
                       readable(machine.clock),
                       standing_names[static_cast<int>(provenance_of(machine, FigureGroup::memory).standing)],
                       machine.description);
  }
}

void write_machine_text(std::ostream& out, const Machine& machine) {
  out << machine.name << (machine.description.empty() ? "" : ": ") << machine.description << '\n';
  write_processor(out, machine);
  write_caches(out, machine);
  write_memory(out, machine.memory);
  if (machine.accelerator) write_accelerator(out, *machine.accelerator);
  write_sources(out, machine);
}

}  // namespace cyclecast
