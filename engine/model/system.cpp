#include "engine/model/system.hpp"

#include <cmath>

namespace cyclecast {

SystemCosts system_costs(const Machine& machine) {
  // Judgements for Linux with 4 KiB pages and glibc, outside a virtual machine.
  constexpr Cycles fault{2000}, release{400}, allocation{100};
  constexpr Seconds message{0.4e-6};
  const auto or_else = [](Seconds given, Seconds estimate) { return given.value > 0 ? given : estimate; };
  const SystemCosts& given = machine.system;
  return {or_else(given.page_fault, fault / machine.clock),
          or_else(given.page_release, release / machine.clock),
          or_else(given.allocation, allocation / machine.clock), or_else(given.message, message)};
}

Seconds page_time(const Machine& machine, int threads) {
  const SystemCosts costs = system_costs(machine);
  return costs.page_fault / threads + costs.page_release;
}

Seconds message_time(const Machine& machine, double calls, Bytes bytes, int ranks) {
  constexpr double copies = 2;
  const Seconds copying = copies * bytes / machine.caches.back().bandwidth / machine.clock;
  return std::ceil(std::log2(ranks)) * (calls * system_costs(machine).message + copying);
}

}  // namespace cyclecast
