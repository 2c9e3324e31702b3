#include "validation/recording/phases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "validation/recording/unfolding.hpp"

namespace cyclecast::recording {
namespace {

// Whether the call moves on to other data in each iteration, as one for each row of a matrix does.
bool moves_with(const Event& event, const CallingLoop& loop) {
  constexpr double rotating_buffers = 3;
  return std::ranges::any_of(event.call.turns, [&](const auto& array) {
    return array.second > rotating_buffers && 2 * array.second >= loop.iterations / loop.runs;
  });
}

// For each loop, the one whose phase holds its calls; -1 for none. An outermost loop is a phase if it repeats
// work on the same data. So is a loop inside that holds most of its kernels, as a solver's iteration may.
std::vector<int> time_loops(const Unfolded& run) {
  std::vector<std::set<std::string>> kernels(run.loops.size());
  std::vector<bool> repeats_work(run.loops.size());
  for (const Event& event : run.events) {
    for (int loop = event.loop; loop >= 0 && event.call.row.has_loops; loop = run.loops[loop].parent) {
      kernels[loop].insert(event.context);
      if (run.loops[loop].iterations > 0 && !moves_with(event, run.loops[loop])) repeats_work[loop] = true;
    }
  }
  std::vector<int> phases;
  for (int loop = 0; loop < std::ssize(run.loops); ++loop) {
    const int outer = run.loops[loop].parent < 0 ? -1 : phases[run.loops[loop].parent];
    const bool holds_most =
        outer < 0 || (kernels[loop].size() > 1 && 2 * kernels[loop].size() > kernels[outer].size());
    phases.push_back(repeats_work[loop] && holds_most ? loop : outer);
  }
  return phases;
}

// An array is named after what first held it.
class ArrayNames {
 public:
  std::string of(std::int64_t address, const std::string& holder) {
    const auto [known, added] = names_.try_emplace(address, holder);
    if (!added) return known->second;
    if (const int number = ++namesakes_[holder]; number > 1) known->second += fmt::format(" ({})", number);
    return known->second;
  }

 private:
  std::map<std::int64_t, std::string> names_;
  std::map<std::string, int> namesakes_;
};

void add_call(const Event& event, Phase& phase, ArrayNames& names) {
  Row& row = phase.rows.emplace_back(event.call.row);
  const double count = row.figures["count"] = event.calls / phase.repeats;
  row.key = key_for(phase.loop + event.context) + variant_mark + row.key;
  phase.touched_bytes += event.calls * row.figures.extract("touched_bytes").mapped();
  for (const auto& [array, address] : event.call.addresses) row.arrays[array] = names.of(address, array);
  for (const auto& [array, turns] : event.call.turns) {
    if (count > 1 && turns > 1) row.figures["turns." + array] = std::min(turns, std::ceil(count));
  }
}

void add_library_calls(Row added, Phase& phase) {
  added.key = key_for(phase.key + added.key);
  auto row = std::ranges::find(phase.rows, added.key, &Row::key);
  const Figures totals = std::exchange(added.figures, {});
  if (row == phase.rows.end()) row = phase.rows.insert(row, std::move(added));
  for (const auto& [name, total] : totals) row->figures[name] += total / phase.repeats;
}

}  // namespace

Observation observation_in(const std::filesystem::path& folder, const std::string& program) {
  const Trace trace(folder, program);
  const Unfolded run = unfold(trace);
  const std::vector<int> loop_of_phase = time_loops(run);
  Observation observation{trace.ranks(), trace.process().at("threads"), run.units, {}, run.unobserved,
                          run.link};
  std::vector<Phase>& phases = observation.phases;
  ArrayNames names;
  for (const Event& event : run.events) {
    const int number = event.loop < 0 ? -1 : loop_of_phase[event.loop];
    const CallingLoop* loop = number < 0 ? nullptr : &run.loops[number];
    auto phase = phases.end();
    if (loop != nullptr) {
      phase = std::ranges::find(phases, loop->key, &Phase::key);
      if (phase == phases.end()) phase = phases.insert(phase, {loop->key, loop->line, loop->iterations});
    } else if (phases.empty() || !phases.back().loop.empty()) {
      phase = phases.insert(phase, {key_for(phases.empty() ? "start" : "after " + phases.back().key)});
    } else {
      --phase;
    }
    if (event.call.row.kind == Row::Kind::call) {
      add_call(event, *phase, names);
    } else {
      add_library_calls(event.call.row, *phase);
    }
  }
  return observation;
}

}  // namespace cyclecast::recording
