// Execution ports, and the most even way to spread work over them.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace cyclecast {

using PortSet = std::uint64_t;  // A bit for each port.
constexpr int most_ports = 64;
constexpr double balance_tolerance = 1e-6;  // Cycles. Smaller differences are rounding.

// Cycles on any one of some ports.
struct Demand {
  PortSet on = 0;
  double cycles = 0;
};

// The spread that keeps the busiest port least busy, then the next, and so on.
class PortBalance {
 public:
  void add(std::span<const Demand> demands, double weight = 1);
  void settle();

  [[nodiscard]] double busy(int port) const { return busy_[port]; }
  [[nodiscard]] double bound() const;
  [[nodiscard]] PortSet busiest() const;
  [[nodiscard]] double share(PortSet on, int port) const;  // Of the demands on `on` that go to `port`.

 private:
  struct Load {
    double cycles = 0;
    std::vector<std::pair<int, double>> by_port;
  };

  double pour(Load& load);

  std::map<PortSet, Load> loads_;
  std::vector<double> busy_ = std::vector<double>(most_ports);
};

// Changes the cycles on the busiest ports until a stream of these demands takes `throughput` cycles each.
void rescale(std::vector<Demand>& demands, double throughput);
[[nodiscard]] double throughput_of(std::span<const Demand> demands);
[[nodiscard]] PortSet tightest_ports(std::span<const Demand> demands);  // Those that set that throughput.

}  // namespace cyclecast
