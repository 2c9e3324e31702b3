#include "engine/predict/device/work.hpp"

#include <algorithm>

#include "engine/cache/traffic.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// No maker states it; a judgement, with so many ways that conflicts hardly count.
constexpr int device_cache_ways = 16;
// A large cache is made of two halves, and each keeps copies of what the other's threads use.
constexpr double crowded_share = 0.5;

// In units of exp, by the lengths of their polynomials in double precision.
double weight_of_call(const std::string& callee) {
  return mentions(callee, "pow") ? 4.5 : mentions(callee, "log") ? 1.5 : 1;
}

void add_arithmetic(DeviceLoop& device, const CoreWork& core) {
  device.flops = core.work.flops * core.work.iterations;
  if (!core.steady) return;
  const MachineVersion& steady = *core.steady;
  const double trips = (core.work.iterations / steady.iterations).value;
  const std::vector<double>& shares = steady.time->block_shares;
  Operations all;
  for (const Instruction& instruction : steady.instructions()) {
    const double runs = trips * (instruction.block < std::ssize(shares) ? shares[instruction.block] : 1);
    all.add(instruction.operations, runs);
    if (!instruction.callee.empty() && !starts_with_any(instruction.callee, {"mem", "__kmpc", "GOMP"}))
      device.calls += runs * weight_of_call(instruction.callee);
  }
  device.divides = all.divides + all.roots;
  if (const double paired = all.adds + all.multiplies; paired > 0)
    device.flops *= 2 * std::max(all.adds, all.multiplies) / paired;
}

class Placer {
 public:
  Placer(const Plan& plan, const Machine& machine, const Conditions& conditions)
      : plan_(plan), device_(*machine.accelerator), conditions_(conditions) {
    placed_.is_directed = std::ranges::any_of(plan.loops, [](const PlannedLoop& loop) {
      return loop.runs() && loop.core->device && loop.core->device->is_directed;
    });
  }

  PlacedWork run() && {
    for (int pass = 0; pass < std::ssize(plan_.passes); ++pass) add_pass(pass);
    for (const PlannedCall& call : plan_.calls) {
      for (Transfer transfer : call.transfers) {
        transfer.times *= call.weight;
        placed_.work.transfers.push_back(std::move(transfer));
      }
    }
    for (const auto& [key, array] : arrays_) {
      placed_.work.footprint += array.bytes;
      // A whole run must bring its arrays to the device, and its results back.
      if (plan_.program->run && array.is_resident)
        placed_.work.transfers.push_back({key.second, array.bytes, 1, Transfer::Cause::once});
      if (plan_.program->run && array.is_resident && array.is_stored)
        placed_.work.transfers.push_back({key.second, array.bytes, 1, Transfer::Cause::once, {}, false});
    }
    return std::move(placed_);
  }

 private:
  struct UsedArray {
    Bytes bytes;
    bool is_resident = false, is_stored = false;
  };

  // A loop that is not known as a nest goes where it would be shared among cores.
  [[nodiscard]] bool is_on_device(const CoreWork& core) const {
    if (core.device) return core.device->on_device && core.device->is_directed == placed_.is_directed;
    return core.work.parallel && !placed_.is_directed;
  }

  [[nodiscard]] std::vector<Traffic> traffic_of(const ReuseProfile& profile, const Pass& pass,
                                                double share) const {
    const Bytes cache = std::max(share * device_.cache, device_cache_ways * device_.sector);
    return profile.traffic(
        {.line = device_.sector, .caches = {{.capacity = cache, .ways = device_cache_ways, .hashed = true}}},
        conditions_.cold || pass.cold ? Start::cold : Start::warm);
  }

  [[nodiscard]] DeviceLoop device_loop(const CoreWork& core, double weight) const {
    DeviceLoop loop{.element_bytes = core.work.element_bytes,
                    .launches = std::max(core.work.forks, core.work.barriers),
                    .launch = Launch::queued,
                    .results = core.work.reductions};
    add_arithmetic(loop, core);
    if (const auto& share = core.device) {
      loop.launches = weight * share->launches;
      loop.results = weight * share->results;
      loop.launch = share->launch;
      loop.atomics = weight * share->atomics;
      loop.grids = weight * share->grids;
      loop.threads = share->threads;
      loop.waits = share->waits;
      for (const ArrayRequest& request : share->requests) loop.cache_bytes += weight * request.sectors;
    }
    loop.launch = conditions_.launch.value_or(loop.launch);
    return loop;
  }

  void add_pass(int number) {
    const Pass& pass = plan_.passes[number];
    std::vector<int> on_device, on_host;
    for (int index = 0; index < std::ssize(plan_.loops); ++index) {
      const PlannedLoop& loop = plan_.loops[index];
      if (loop.runs() && plan_.calls[loop.site.call].pass == number)
        (is_on_device(*loop.core) ? on_device : on_host).push_back(index);
    }
    if (on_device.empty()) return;
    const ReuseProfile profile(pass.nests, device_.sector);
    const std::vector<Traffic> usual = traffic_of(profile, pass, 1),
                               crowded = traffic_of(profile, pass, crowded_share);
    std::map<int, bool> stored;  // By the arrays that the device uses.
    double repeats = 0;
    for (const int index : on_device) {
      const PlannedLoop& loop = plan_.loops[index];
      const double weight = plan_.calls[loop.site.call].weight;
      // A sector that is written whole is not read first.
      const auto bytes = [&](const std::vector<Traffic>& traffic) {
        const LinkTraffic link = loop.site.account >= 0 && loop.site.account < std::ssize(traffic)
                                     ? traffic[loop.site.account].front()
                                     : LinkTraffic{};
        return weight * (link.loaded + link.out() + link.allocated * (1 - loop.core->work.whole_line_stores));
      };
      DeviceLoop& own = placed_.work.loops.emplace_back(device_loop(*loop.core, weight));
      own.bytes = bytes(usual);
      own.cache_bytes = std::max(own.cache_bytes, own.bytes);
      placed_.crowded.push_back(bytes(crowded));
      placed_.loops.push_back(index);
      placed_.passes.push_back(number);
      repeats = std::max(repeats, weight);
      if (!loop.core->device) {
        for (int array = 0; array < pass.nests.arrays; ++array) stored.try_emplace(array, true);
        continue;
      }
      for (const ArrayRequest& request : loop.core->device->requests) stored[request.array] |= request.stores;
    }
    add_arrays(number, stored, repeats);
    add_host_transfers(pass, on_host, stored);
  }

  void add_arrays(int number, const std::map<int, bool>& stored, double repeats) {
    const Pass& pass = plan_.passes[number];
    const std::vector<ByteRange> ranges = touched_ranges(pass.nests);
    for (const auto& [array, is_stored] : stored) {
      const Bytes bytes{double(ranges[array].end - ranges[array].first)};
      const auto finds_it = [&](const PlannedCall& call) {
        return call.pass == number && std::ranges::count(call.resident, array) > 0;
      };
      const bool is_resident = !placed_.is_directed || std::ranges::any_of(plan_.calls, finds_it);
      if (bytes.value <= 0) continue;
      // The phases of a run share their arrays.
      UsedArray& used = arrays_[{plan_.program->run ? 0 : number, pass.array_names[array]}];
      used = {std::max(used.bytes, bytes), used.is_resident || is_resident, used.is_stored || is_stored};
      placed_.work.resident_arrays += is_resident ? repeats : 0;
      placed_.work.resident_bytes += is_resident ? repeats * bytes : Bytes{};
    }
  }

  // A nest on the host fetches what the device wrote, and sends back what it writes itself. Directives must
  // say so themselves.
  void add_host_transfers(const Pass& pass, const std::vector<int>& on_host,
                          const std::map<int, bool>& stored) {
    std::map<std::tuple<int, int, int, bool>, Transfer> transfers;  // By call, nest, array and direction.
    for (const int index : on_host) {
      const PlannedLoop& loop = plan_.loops[index];
      if (!loop.core->device) continue;
      const DeviceShare& share = *loop.core->device;
      for (const ArrayRequest& request : share.requests) {
        if (!stored.contains(request.array) || (!request.stores && !stored.at(request.array))) continue;
        Transfer& transfer = transfers[{loop.site.call, share.nest, request.array, request.stores}];
        transfer = {pass.array_names[request.array],
                    std::max(transfer.bytes, request.extent),
                    share.grids * plan_.calls[loop.site.call].weight,
                    Transfer::Cause::host_loop,
                    share.place,
                    request.stores};
      }
    }
    for (auto& [key, transfer] : transfers) {
      if (transfer.times > 1) placed_.used_between_kernels.insert(transfer.array);
      if (!placed_.is_directed) placed_.work.transfers.push_back(std::move(transfer));
    }
  }

  const Plan& plan_;
  const Accelerator& device_;
  const Conditions& conditions_;
  PlacedWork placed_;
  std::map<std::pair<int, std::string>, UsedArray> arrays_;  // By pass and name.
};

}  // namespace

PlacedWork placed_work(const Plan& plan, const Machine& machine, const Conditions& conditions) {
  return Placer(plan, machine, conditions).run();
}

}  // namespace cyclecast
