#include "engine/predict/unused_choices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/predict/size_binder.hpp"
#include "engine/program/choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

struct Choosable {
  std::vector<Position> branches, open_loops;
  std::vector<std::string> indexed_arrays;
};

Choosable choosable_in(const Study& study) {
  Choosable found;
  for (std::size_t i = 0; i < study.calls().size(); ++i) {
    const Kernel& kernel = study.calls()[i].compiled->kernel;
    const auto& renamed = study.workload().calls[i].arrays;
    std::ranges::transform(kernel.branches, std::back_inserter(found.branches), &DataBranch::position);
    for (const auto& loop : kernel.loops) {
      if (!loop.trips || loop.exits_early) found.open_loops.push_back(loop.position);
      for (const auto& access : loop.accesses) {
        if (!access.index) continue;
        const std::string& name = kernel.arrays[access.array].name;
        add_once(found.indexed_arrays, name);
        if (renamed.contains(name)) add_once(found.indexed_arrays, renamed.at(name));
      }
    }
  }
  return found;
}

void check_lines(std::string_view flag, const Choices& choices, const std::vector<Position>& positions,
                 std::string_view what) {
  for (const auto& [key, value] : choices) {
    if (key.empty() ||
        std::ranges::any_of(positions, [&](const auto& position) { return names_position(key, position); }))
      continue;
    std::vector<std::string> lines;
    for (const auto& position : positions) add_once(lines, std::to_string(position.line));
    throw InputError(fmt::format(
        "{} {}: no {} on that line; {}", flag, key, what,
        lines.empty() ? "this input has none, so drop the option" : "choose from " + joined(lines, ", ")));
  }
}

void check_arrays(std::string_view flag, const auto& choices, const std::vector<std::string>& arrays) {
  for (const auto& [key, value] : choices) {
    if (key.empty() || std::ranges::any_of(arrays, [&](const auto& array) { return means(key, array); }))
      continue;
    throw InputError(
        fmt::format("{} {}: no array of that name is indexed by data; {}", flag, key,
                    arrays.empty() ? "this input has none, so drop the option" : suggest(key, arrays)));
  }
}

}  // namespace

void reject_unused_choices(const DataOptions& data, const Study& study) {
  if (data.branch.empty() && data.trips.empty() && data.mispredict.empty() && data.locality.empty() &&
      data.span.empty())
    return;
  Choosable found = choosable_in(study);
  check_lines("--branch", data.branch, found.branches, "data-dependent branch");
  check_lines("--trips", data.trips, found.open_loops, "loop that data ends");
  found.branches.insert(found.branches.end(), found.open_loops.begin(), found.open_loops.end());
  check_lines("--mispredict", data.mispredict, found.branches, "data-dependent branch or loop");
  check_arrays("--locality", data.locality, found.indexed_arrays);
  check_arrays("--span", data.span, found.indexed_arrays);
}

}  // namespace cyclecast
