#include "engine/core/ports.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cyclecast {
namespace {

PortBalance balanced(std::span<const Demand> demands) {
  PortBalance balance;
  balance.add(demands);
  balance.settle();
  return balance;
}

}  // namespace

void PortBalance::add(std::span<const Demand> demands, double weight) {
  for (const auto& demand : demands) {
    auto& load = loads_[demand.on];
    load.cycles += weight * demand.cycles;
    if (!load.by_port.empty()) continue;
    for (PortSet rest = demand.on; rest != 0; rest &= rest - 1)
      load.by_port.emplace_back(std::countr_zero(rest), 0);
  }
}

// Takes the load off its ports and pours it back like water. Returns how much moved.
double PortBalance::pour(Load& load) {
  for (const auto& [port, cycles] : load.by_port) busy_[port] -= cycles;
  std::ranges::sort(load.by_port, {}, [&](const auto& each) { return busy_[each.first]; });
  double volume = load.cycles, level = 0;
  for (std::size_t covered = 1; covered <= load.by_port.size(); ++covered) {
    volume += busy_[load.by_port[covered - 1].first];
    level = volume / double(covered);
    if (covered < load.by_port.size() && level <= busy_[load.by_port[covered].first]) break;
  }
  double moved = 0;
  for (auto& [port, cycles] : load.by_port) {
    const double poured = std::max(0.0, level - busy_[port]);
    moved += std::abs(poured - cycles);
    cycles = poured;
    busy_[port] += poured;
  }
  return moved;
}

// Each pouring lowers the sum of squares, whose minimum is the most even spread.
void PortBalance::settle() {
  constexpr int most_rounds = 1000;
  constexpr double at_rest = 1e-9;  // Far enough below the tolerance for slow pourings to come within it.
  for (int round = 0; round < most_rounds; ++round) {
    double moved = 0;
    for (auto& [on, load] : loads_) moved += pour(load);
    if (moved < at_rest) return;
  }
}

double PortBalance::bound() const { return std::round(std::ranges::max(busy_) * 1e6) / 1e6; }

PortSet PortBalance::busiest() const {
  const double most = std::ranges::max(busy_);
  PortSet ports = 0;
  for (int port = 0; port < most_ports; ++port) {
    if (busy_[port] > 0 && busy_[port] > most - balance_tolerance) ports |= PortSet{1} << port;
  }
  return ports;
}

double PortBalance::share(PortSet on, int port) const {
  const auto load = loads_.find(on);
  if (load == loads_.end() || load->second.cycles <= 0) return 0;
  for (const auto& [each, cycles] : load->second.by_port) {
    if (each == port) return cycles / load->second.cycles;
  }
  return 0;
}

double throughput_of(std::span<const Demand> demands) { return balanced(demands).bound(); }

PortSet tightest_ports(std::span<const Demand> demands) { return balanced(demands).busiest(); }

void rescale(std::vector<Demand>& demands, double throughput) {
  // Relieving the busiest ports can expose others.
  for (std::size_t round = 0; round <= demands.size(); ++round) {
    const auto balance = balanced(demands);
    if (balance.bound() <= 0 || std::abs(balance.bound() - throughput) < balance_tolerance) return;
    for (auto& demand : demands) {
      if ((demand.on & ~balance.busiest()) == 0) demand.cycles *= throughput / balance.bound();
    }
  }
}

}  // namespace cyclecast
