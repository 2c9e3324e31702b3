#include "engine/model/ecm.hpp"

#include <algorithm>
#include <cmath>

#include "engine/model/refinement_order.hpp"

namespace cyclecast {
namespace {

// A time, and the level that has the largest part in it: 0 is L1, and level i + 1 lies behind link i.
class Bound {
 public:
  Bound() = default;
  Bound(Cycles time, std::size_t level) { add(time, level); }
  void add(Cycles part, std::size_t level) {
    time_ += part;
    if (part < largest_) return;
    largest_ = part;
    level_ = level;
  }
  void raise_to(const Bound& other) {
    if (other.time_ > time_) *this = other;
  }
  [[nodiscard]] Cycles time() const { return time_; }
  [[nodiscard]] std::size_t level() const { return level_; }

 private:
  Cycles time_, largest_;
  std::size_t level_ = 0;
};

struct Combined {
  Cycles total;
  Bound data;
  bool core_bound = false;
};

Terms textbook_terms(const OneCore& core) {
  Terms terms{.arithmetic = core.work.overlapping * core.work.iterations,
              .accesses = core.work.non_overlapping * core.work.iterations};
  terms.links.reserve(core.links);
  for (std::size_t link = 0; link < core.links; ++link) {
    LinkTraffic own = core.traffic[link];
    const Cycles transfer = link_time(core.machine, link, own, core.clock);
    if (link + 1 < core.links) {
      for (const auto part :
           {&LinkTraffic::loaded, &LinkTraffic::allocated, &LinkTraffic::written_back, &LinkTraffic::streamed,
            &LinkTraffic::scattered, &LinkTraffic::strided, &LinkTraffic::leaping}) {
        own.*part = std::max(Bytes{}, own.*part - core.traffic[link + 1].*part);
      }
    }
    terms.links.push_back({link, own, transfer});
  }
  return terms;
}

Combined combined(const Machine& machine, const Terms& terms) {
  Bound data, overlapping, fetch, waits;
  const auto add_term = [&](Cycles term, std::size_t level) {
    machine.overlaps(level) ? overlapping.raise_to({term, level}) : data.add(term, level);
  };
  add_term(terms.accesses, 0);
  for (const LinkTerms& level : terms.links) {
    add_term(level.transfer, level.link + 1);
    fetch.add(level.fetch(), level.link + 1);  // Misses to all levels wait in the same queues.
    waits.add(level.in_chains, level.link + 1);
  }
  data.raise_to(overlapping);
  data.raise_to({terms.accesses + terms.replays, 0});
  data.raise_to(fetch);
  const Cycles chains = waits.time().value > 0 ? terms.chains + waits.time() : Cycles{};
  const Cycles in_core = std::max(terms.arithmetic, chains);
  // Chains that wait for half of their time or more are the data's doing.
  const bool core_bound = in_core >= data.time() && in_core > 2 * waits.time();
  data.raise_to(waits);
  return {std::max({in_core, data.time(), terms.at_least}) + terms.stalls, data, core_bound};
}

Bottleneck bottleneck_of(const Machine& machine, const Combined& time) {
  if (time.core_bound) return {};
  if (time.data.level() > 0) return Bottleneck::on_link(machine, time.data.level() - 1);
  return {.kind = Bottleneck::Kind::loads_and_stores, .name = machine.level_name(0)};
}

// In cycles of the core's clock.
Ecm refined(OneCore core) {
  const LoopWork& work = core.work;
  core.links = std::min({core.links, core.traffic.size(), core.machine.caches.size()});
  if (work.iterations.value <= 0) {
    LoopWork single = work;
    single.iterations = Iterations{1};
    return refined({core.machine, single, Traffic(core.links), core.links, core.clock, core.evasion});
  }
  const Cls lines = work.iterations / work.per_cl;
  Terms terms = textbook_terms(core);
  Combined time = combined(core.machine, terms);
  Ecm result{.overlapping = work.overlapping * work.per_cl,
             .non_overlapping = work.non_overlapping * work.per_cl,
             .textbook = time.total / lines};
  for (const LinkTerms& level : terms.links) result.transfers.push_back(level.transfer / lines);
  for (int place = 0; const RefinementRule* rule : refinement_order) {
    if (place++ == core.machine.refinements.rule_left_out) continue;
    const Cycles before = time.total;
    rule->apply(core, terms);
    time = combined(core.machine, terms);
    constexpr double rounding = 1e-9;
    if (std::abs((time.total - before).value) > rounding * before.value) {
      result.refinements.push_back(
          {std::string(rule->name), (time.total - before) / lines, rule->is_latency});
    }
  }
  result.total = time.total / lines;
  result.data = time.data.time() / lines;
  result.bottleneck = bottleneck_of(core.machine, time);
  return result;
}

template <WhoseClock Whose>
Pace<Whose> pace_at(Clocked<Whose, Hertz> clock, const Machine& machine, const LoopWork& work,
                    const Traffic& traffic, std::size_t links, double evasion) {
  Ecm time = refined({machine, work, traffic, links, clock.plain, evasion});
  return {{time.total}, {time.data}, std::move(time.bottleneck)};
}

}  // namespace

const std::vector<std::string_view>& refinement_names() {
  static const auto names = [] {
    std::vector<std::string_view> all(refinement_order.size());
    std::ranges::transform(refinement_order, all.begin(), &RefinementRule::name);
    return all;
  }();
  return names;
}

Ecm ecm(const Machine& machine, const LoopWork& work, const Traffic& traffic, std::size_t links) {
  const Hertz clock = machine.clock * clock_share(machine, work, traffic, links);
  return refined({machine, work, traffic, links, clock, machine.memory.evasion_one_core});
}

double clock_share(const Machine& machine, const LoopWork& work, const Traffic& traffic, std::size_t links) {
  const int bits = 8 * work.vector_bytes;
  const double share = machine.clock_share(bits);
  if (share == 1 || bits > 256) return share;
  // Skylake keeps its clock with a 256-bit addition in every second cycle, and lowers it with one in each.
  constexpr double dense = 0.75;
  const double operations = (work.flops * work.per_cl).value * work.element_bytes / work.vector_bytes;
  const Pace pace =
      pace_at(NominalClock{machine.clock}, machine, work, traffic, links, machine.memory.evasion_one_core);
  return operations > dense * pace.total.plain.value ? share : 1;
}

Pace<WhoseClock::team> member_pace(const Machine& machine, const LoopWork& work, const Traffic& traffic,
                                   TeamClock clock, double evasion) {
  return pace_at(clock, machine, work, traffic, traffic.size(), evasion);
}

}  // namespace cyclecast
