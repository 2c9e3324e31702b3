#include "validation/recording/calls.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "validation/probes/tallies.hpp"

namespace cyclecast::recording {
namespace {

// The tallies of one line, or of one array, together.
struct Pooled {
  double events = 0, sum = 0, mispredicted = 0;
  std::int64_t lowest = 0, highest = 0;

  // `members` report the parts of one event.
  void add(const Json& tally, double members = 1) {
    events += tally.at("events").get<double>() / members;
    sum += tally.at("sum").get<double>();
    mispredicted += tally.at("mispredicted").get<double>();
    const std::int64_t low = tally.at("lowest"), high = tally.at("highest");
    if (high == 0) return;
    lowest = highest == 0 ? low : std::min(lowest, low);
    highest = std::max(highest, high);
  }
};

class CallReader {
 public:
  CallReader(const Trace& trace, const Json& node, const Json& variant)
      : trace_(trace), function_(trace.site_of(node)), variant_(variant) {}

  ObservedCall read() {
    row().name = function_.at("name");
    row().symbol = function_.at("function");
    row().has_loops = function_.at("has_loops");
    add_totals();
    add_readings();
    add_branches();
    add_trips();
    add_indices();
    return std::move(call_);
  }

 private:
  Row& row() { return call_.row; }

  void add_totals() {
    const auto per_call = [&](const char* key) {
      return variant_.at(key).get<double>() / variant_.at("calls").get<double>();
    };
    row().figures["operations"] = per_call("operations");
    row().figures["touched_bytes"] = per_call("page_faults") * static_cast<double>(sysconf(_SC_PAGESIZE));
    row().figures["allocations"] = per_call("allocations");
    row().figures["allocated_bytes"] = per_call("allocated_bytes");
    row().figures["temporaries"] = variant_.at("temporaries");
  }

  void add_readings() {
    std::map<std::string, const Json*> moving;
    for (std::size_t i = 0; i < function_.at("readings").size(); ++i) {
      const std::string name = function_.at("readings")[i].at("name"),
                        kind = function_.at("readings")[i].at("kind");
      const Json& seen = variant_.at("readings").at(i);
      const std::int64_t first = seen.at("first");
      if (kind == "size") {
        row().figures["sizes." + name] = seen.at("mean");
        if (seen.at("changes") != 0) row().varying.push_back(name);
      } else if (kind == "real") {
        if (std::isfinite(std::bit_cast<double>(first)))
          row().shares["values." + name] = std::bit_cast<double>(first);
      } else if (first != 0) {
        call_.addresses[name] = first;
        if (seen.at("changes") != 0) moving[name] = &seen;
      }
    }
    for (const auto& [name, seen] : moving) add_turns(name, *seen);
  }

  // Buffers that swap roles are all there in every call.
  void add_turns(const std::string& array, const Json& seen) {
    const double changes = seen.at("changes"), returns = seen.at("returns");
    const double turns = returns > 0 ? std::floor(changes / returns) : changes + 1;
    const bool becomes_another = std::ranges::any_of(
        call_.addresses, [&](const auto& other) { return seen.at("second") == other.second; });
    if (!becomes_another || turns > static_cast<double>(call_.addresses.size())) call_.turns[array] = turns;
  }

  [[nodiscard]] Pooled pooled(const char* key, const Json& value) const {
    Pooled all;
    for (const Json& tally : variant_.at("tallies")) {
      const Json& site = trace_.site_of(tally);
      if (!site.contains(key) || site.at(key) != value || site.contains("call")) continue;
      all.add(tally, site.contains("shared") ? trace_.process().at("threads").get<double>() : 1);
    }
    return all;
  }

  // The parts of a condition with && or || have a probe each, and each sees what the one before left open.
  [[nodiscard]] std::optional<double> share_of_compound(const std::string& line) const {
    std::map<int, Pooled> parts;
    for (const Json& tally : variant_.at("tallies")) {
      if (trace_.site_of(tally).value("branch", "") == line) parts[tally.at("site")].add(tally);
    }
    const double runs = parts.begin()->second.events;
    double held = 0;
    for (auto part = parts.begin(); std::next(part) != parts.end(); ++part) {
      const double open = std::next(part)->second.events;
      if (open == part->second.sum) continue;
      if (open != part->second.events - part->second.sum) return std::nullopt;
      held += part->second.sum;
    }
    return (held + parts.rbegin()->second.sum) / runs;
  }

  void add_branches() {
    for (const std::string line : function_.at("branches")) {
      const Pooled tests = pooled("branch", line);
      if (tests.events == 0) continue;
      row().figures["branch." + line] = share_of_compound(line).value_or(tests.sum / tests.events);
      row().figures["mispredict." + line] = tests.mispredicted / tests.events;
    }
  }

  // A loop that has a probe and never started has 0 trips. One without a probe stays unknown.
  void add_trips() {
    for (const Json& loop : function_.at("data_loops")) {
      const std::string line = loop.at("line");
      const Pooled runs = pooled("place", loop.at("place"));
      if (runs.events == 0 && !trace_.counts_loop_at(loop.at("place"))) continue;
      row().figures["trips." + line] = runs.events == 0 ? 0 : runs.sum / runs.events;
      if (runs.events > 0) row().figures.try_emplace("mispredict." + line, runs.mispredicted / runs.events);
    }
  }

  // Empty if the access serves none of the arrays that are indexed in its place.
  [[nodiscard]] std::string array_of(const Json& tally) const {
    const Json& site = trace_.site_of(tally);
    std::set<std::string> candidates;
    for (const Json& access : function_.at("indexed")) {
      if (access.at("place") == site.at("access")) candidates.insert(access.at("array"));
    }
    if (site.at("alone") && candidates.size() == 1) return *candidates.begin();
    std::int64_t nearest_start = 0;
    for (const auto& [name, start] : call_.addresses) {
      if (start <= tally.at("lowest")) nearest_start = std::max(nearest_start, start);
    }
    for (const auto& [name, start] : call_.addresses) {
      if (start == nearest_start && candidates.contains(name)) return name;
    }
    return "";
  }

  void add_indices() {
    std::map<std::string, Pooled> by_array;
    for (const Json& tally : variant_.at("tallies")) {
      if (trace_.site_of(tally).contains("access")) by_array[array_of(tally)].add(tally);
    }
    for (const Json& access : function_.at("indexed")) {
      const std::string array = access.at("array");
      const Pooled& seen = by_array[array];
      if (seen.highest == 0) continue;
      const auto bytes = static_cast<double>(seen.highest - seen.lowest);
      // More lies only between the heap and a mapped block, so the probe has seen two arrays.
      constexpr double largest_recorded_array = 0x1p38;
      if (bytes < largest_recorded_array)
        row().figures["span." + array] = std::floor(bytes / access.at("element_bytes").get<double>()) + 1;
      if (const auto locality = locality_of(seen, bytes)) row().shares["locality." + array] = *locality;
    }
  }

  // In a small array even random accesses are often near a recent one. Only what exceeds that is order.
  static std::optional<double> locality_of(const Pooled& seen, double bytes) {
    using probes::Tallies;
    constexpr double near_lines = 3, most_by_chance = 0.9;
    const double recent_share = std::min(1.0, Tallies::recent_lines / (1 + bytes / Tallies::line_bytes));
    const double by_chance = 1 - std::pow(1 - recent_share, near_lines);
    if (seen.events == 0 || by_chance > most_by_chance) return std::nullopt;
    return std::max(0.0, (seen.sum / seen.events - by_chance) / (1 - by_chance));
  }

  const Trace& trace_;
  const Json &function_, &variant_;
  ObservedCall call_;
};

}  // namespace

ObservedCall observed_call(const Trace& trace, const Json& function_node, const Json& variant) {
  return CallReader(trace, function_node, variant).read();
}

}  // namespace cyclecast::recording
