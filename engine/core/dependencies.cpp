#include "engine/core/dependencies.hpp"

#include <algorithm>
#include <array>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/howard_cycle_ratio.hpp>
#include <boost/graph/strong_components.hpp>
#include <map>

namespace cyclecast {
namespace {

// A store further back has long reached the cache.
constexpr std::int64_t furthest_forwarding_trips = 1024, furthest_forwarding_bytes = std::int64_t{1} << 40;

bool can_forward(const MemoryOperand& operand) {
  const auto is_near = [](std::int64_t bytes) {
    return bytes > -furthest_forwarding_bytes && bytes < furthest_forwarding_bytes;
  };
  return !operand.gathers && is_near(operand.offset) && is_near(operand.earlier_offset) &&
         is_near(operand.step);
}

struct Overlap {
  int trips = 0;
  bool covers = false;
};

// The fewest trips back, from `least`, at which the store wrote part of what the load reads.
std::optional<Overlap> latest_overlap(const MemoryOperand& load, const MemoryOperand& store, int least) {
  const bool same_stream = store.stream == load.stream;
  std::int64_t ahead = store.offset - (same_stream ? load.offset : load.earlier_offset);
  std::int64_t trips = same_stream ? least : 1;
  if (load.motion == Motion::constant_step) {
    const std::int64_t gap = load.step > 0 ? ahead - load.bytes : -ahead - store.bytes;
    if (gap >= 0) trips = std::max(trips, gap / std::abs(load.step) + 1);
    if (trips > furthest_forwarding_trips) return std::nullopt;
    ahead -= trips * load.step;
  } else if (same_stream && load.motion != Motion::fixed && least > 0) {
    return std::nullopt;
  }
  if (ahead >= load.bytes || ahead + store.bytes <= 0) return std::nullopt;
  return Overlap{int(trips), ahead <= 0 && ahead + store.bytes >= load.bytes};
}

// The stores of one stream, by their place within its step. A load can meet only those that lie near its own.
class StreamStores {
 public:
  void add(int op, const MemoryOperand& store) {
    period_ = std::abs(store.step);
    widest_ = std::max(widest_, store.bytes);
    by_phase_.emplace(phase(store.offset), op);
  }

  // In the order of the loop.
  [[nodiscard]] std::vector<int> near(std::int64_t offset, int bytes) const {
    std::vector<int> ops;
    const std::int64_t first = phase(offset - widest_), last = first + widest_ + bytes;
    for (const std::int64_t shift : {std::int64_t{0}, period_}) {
      for (auto each = by_phase_.lower_bound(first - shift); each != by_phase_.upper_bound(last - shift);
           ++each)
        ops.push_back(each->second);
    }
    std::ranges::sort(ops);
    return ops;
  }

 private:
  [[nodiscard]] std::int64_t phase(std::int64_t offset) const {
    return period_ == 0 ? offset : (offset % period_ + period_) % period_;
  }

  std::multimap<std::int64_t, int> by_phase_;
  std::int64_t period_ = 0;
  int widest_ = 0;
};

struct Dependency {
  int from = 0, to = 0;  // Places in the path.
  double delay = 0, trips = 0;
};

std::vector<Dependency> dependencies_along(const std::vector<MicroOp>& ops, std::span<const int> path) {
  std::array<int, reg::count> writer{};
  writer.fill(-1);
  std::vector<int> place_of(ops.size(), -1);
  for (int place = 0; place < int(path.size()); ++place) {
    place_of[path[place]] = place;
    for (const Register output : ops[path[place]].outputs) writer[output] = place;
  }
  std::vector<Dependency> found;
  for (int place = 0; place < int(path.size()); ++place) {
    const auto& op = ops[path[place]];
    for (const auto& input : op.inputs) {
      const int from = writer[input.from];
      if (from >= 0)
        found.push_back({from, place, ops[path[from]].delay_to(input), from >= place ? 1.0 : 0.0});
    }
    const auto [store, trips] = op.forwarded_from;
    if (store >= 0 && place_of[store] >= 0) found.push_back({place_of[store], place, 0, double(trips)});
    for (const Register output : op.outputs) writer[output] = place;
  }
  return found;
}

using DependencyGraph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Dependency>;

// The dependencies that lie on cycles, by strongly connected component.
std::map<int, std::vector<Dependency>> cyclic_parts(const std::vector<Dependency>& dependencies,
                                                    std::size_t places) {
  DependencyGraph graph(places);
  for (const auto& each : dependencies) boost::add_edge(each.from, each.to, each, graph);
  std::vector<int> component(places);
  boost::strong_components(graph, component.data());
  std::map<int, std::vector<Dependency>> parts;
  for (const auto& each : dependencies) {
    if (component[each.from] == component[each.to]) parts[component[each.from]].push_back(each);
  }
  return parts;
}

void keep_if_critical(const std::vector<Dependency>& part, std::span<const int> path, Chains& chains) {
  DependencyGraph graph;
  std::map<int, std::size_t> vertices;
  const auto vertex = [&](int place) { return vertices.try_emplace(place, vertices.size()).first->second; };
  for (const auto& each : part) boost::add_edge(vertex(each.from), vertex(each.to), each, graph);
  std::vector<DependencyGraph::edge_descriptor> cycle;
  const double ratio = boost::maximum_cycle_ratio(graph, boost::get(boost::vertex_index, graph),
                                                  boost::get(&Dependency::delay, graph),
                                                  boost::get(&Dependency::trips, graph), &cycle);
  if (!(ratio > chains.recurrence)) return;
  chains.recurrence = ratio;
  chains.critical.clear();
  for (const auto& edge : cycle) chains.critical.push_back(path[graph[edge].from]);
  std::ranges::rotate(chains.critical, std::ranges::min_element(chains.critical));
}

}  // namespace

void link_loads_to_stores(std::vector<MicroOp>& ops, const MachineLoop& loop, const PortModel& model,
                          std::span<const StreamDistance> distances) {
  const auto operand = [&](int op) -> const MemoryOperand& {
    return *loop.instructions[ops[op].instruction].memory;
  };
  std::map<int, StreamStores> stores;
  for (int op = 0; op < int(ops.size()); ++op) {
    if (ops[op].stores() && can_forward(operand(op))) stores[operand(op).stream].add(op, operand(op));
  }
  for (int op = 0; op < int(ops.size()); ++op) {
    if (!ops[op].loads() || !can_forward(operand(op))) continue;
    MemoryOperand load = operand(op);
    if (const auto given = std::ranges::find(distances, load.stream, &StreamDistance::stream);
        given != distances.end()) {
      load.stream = given->other;
      load.offset += given->bytes;
    }
    auto& source = ops[op].forwarded_from;
    for (const auto& [stream, offset] :
         {std::pair{load.earlier_stream, load.earlier_offset}, {load.stream, load.offset}}) {
      for (const int store : stores[stream].near(offset, load.bytes)) {
        const auto overlap = latest_overlap(load, operand(store), store < op ? 0 : 1);
        if (!overlap || (source.store >= 0 && overlap->trips > source.trips)) continue;
        source = {store, overlap->trips};
        const bool general =
            ops[op].type.precision == Precision::integer && ops[store].type.precision == Precision::integer;
        ops[op].latency = (!overlap->covers ? model.failed_store_forwarding
                           : general        ? model.integer_store_forwarding
                                            : model.store_forwarding)
                              ->value;
      }
    }
  }
}

Chains find_chains(const std::vector<MicroOp>& ops, std::span<const int> path, bool repeats) {
  const auto dependencies = dependencies_along(ops, path);
  Chains chains{.starts = std::vector<double>(path.size())};
  auto& start = chains.starts;
  for (const auto& each : dependencies) {
    if (each.trips == 0) start[each.to] = std::max(start[each.to], start[each.from] + each.delay);
  }
  for (std::size_t place = 0; place < path.size(); ++place) {
    chains.longest = std::max(chains.longest, start[place] + ops[path[place]].latency);
    if (ops[path[place]].is_vector) chains.waiting += start[place];
  }
  if (!repeats) return chains;
  for (const auto& [component, part] : cyclic_parts(dependencies, path.size()))
    keep_if_critical(part, path, chains);
  return chains;
}

}  // namespace cyclecast
