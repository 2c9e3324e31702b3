#include "engine/predict/unused_choices.hpp"

#include <algorithm>

#include "engine/program/size_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

struct Choosable {
  std::vector<Position> branches, open_loops;
  std::vector<std::string> indexed_arrays;
};

Choosable choosable_in(const Program& program) {
  Choosable found;
  for (const Call& call : program.calls) {
    const Kernel& kernel = *program.functions[call.function].kernel();
    std::ranges::transform(kernel.branches, std::back_inserter(found.branches), &DataBranch::position);
    for (const OffloadDirective& directive : kernel.offloads) {
      if (directive.stands_alone() && directive.condition_line > 0)
        add_once(found.branches, {directive.file, directive.condition_line});
    }
    for (const Size& size : kernel.sizes) {
      for (const SourceLoop* loop : loops_over(size, kernel)) found.open_loops.push_back(loop->position);
    }
    for (const auto& loop : kernel.loops) {
      if (!loop.trips || loop.exits_early) found.open_loops.push_back(loop.position);
      for (const auto& access : loop.accesses) {
        if (!access.index) continue;
        const std::string& name = kernel.arrays[access.array].name;
        add_once(found.indexed_arrays, name);
        if (call.arrays.contains(name)) add_once(found.indexed_arrays, call.arrays.at(name));
      }
    }
  }
  return found;
}

InputError unused_choice(const std::string& option, const std::string& key, const std::string& fault,
                         bool has_others, const std::string& cure) {
  return InputError(
      Phrase(OptionUse{option, "", key}) +
      Phrase::of(": {0}; {1}", fault, has_others ? cure : "this input has none, so drop the option"));
}

void check_lines(const std::string& option, const Choices& choices, const std::vector<Position>& positions,
                 const std::string& what) {
  for (const auto& [key, value] : choices) {
    if (key.empty() ||
        std::ranges::any_of(positions, [&](const auto& position) { return names_position(key, position); }))
      continue;
    std::vector<std::string> lines;
    for (const auto& position : positions) add_once(lines, std::to_string(position.line));
    throw unused_choice(option, key, "no " + what + " on that line", !lines.empty(),
                        "choose from " + joined(lines, ", "));
  }
}

void check_arrays(const std::string& option, const auto& choices, const std::vector<std::string>& arrays) {
  for (const auto& [key, value] : choices) {
    if (key.empty() || std::ranges::any_of(arrays, [&](const auto& array) { return means(key, array); }))
      continue;
    throw unused_choice(option, key, "no array of that name is indexed by data", !arrays.empty(),
                        suggest(key, arrays));
  }
}

}  // namespace

void reject_unused_choices(const DataOptions& data, const Program& program) {
  if (data.branch.empty() && data.trips.empty() && data.mispredict.empty() && data.locality.empty() &&
      data.span.empty())
    return;
  // A stream loop has no lines or arrays to hold them against.
  if (!std::ranges::all_of(program.functions, &Function::kernel)) return;
  Choosable found = choosable_in(program);
  check_lines("branch", data.branch, found.branches, "data-dependent branch");
  check_lines("trips", data.trips, found.open_loops, "loop that data ends");
  found.branches.insert(found.branches.end(), found.open_loops.begin(), found.open_loops.end());
  check_lines("mispredict", data.mispredict, found.branches, "data-dependent branch or loop");
  check_arrays("locality", data.locality, found.indexed_arrays);
  check_arrays("span", data.span, found.indexed_arrays);
}

}  // namespace cyclecast
