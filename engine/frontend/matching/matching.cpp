#include "engine/frontend/matching/matching.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/frontend/diagnostics.hpp"
#include "engine/frontend/matching/origins.hpp"
#include "engine/frontend/matching/twins.hpp"
#include "engine/frontend/matching/versions.hpp"

namespace cyclecast {
namespace {

int stored_bytes(const SourceLoop& loop, const Instruction& call) {
  int bytes = 8;
  for (const auto& access : loop.accesses) {
    if (!access.stores) continue;
    bytes = access.type.bytes;
    if (std::ranges::find(call.origin, access.position.line, &Position::line) != call.origin.end()) break;
  }
  return bytes;
}

// One per statement, though the compiler may have emitted each several times.
std::vector<LibraryCall> library_calls(const SourceLoop& loop, const MachineCode& code,
                                       const LoopMatch& match, const std::vector<int>& copy) {
  std::vector<LibraryCall> calls;
  std::set<Position> seen;
  for (const int index : copy) {
    if (std::ranges::find(match.versions, index, &Version::loop) != match.versions.end() &&
        match.reshaping == Reshaping::none)
      continue;
    for (const auto& instruction : code.loops[index].instructions) {
      if (is_library_copy(instruction.callee) && comes_from(instruction, loop) &&
          seen.insert(instruction.origin.front()).second) {
        calls.push_back({instruction.callee, stored_bytes(loop, instruction)});
      }
    }
  }
  return calls;
}

// Compilers also expand these in place, or merge them, and then leave no trace of their line.
std::vector<LibraryCall> plain_copies(const SourceLoop& loop) {
  const bool only_stores = std::ranges::all_of(
      loop.steps, [](const Step& step) { return step.operations.total() == 0 && step.guard == 0; });
  const bool contiguous = std::ranges::all_of(loop.accesses, [](const SourceAccess& access) {
    return access.strides && !access.index &&
           (access.strides->back().constant() == access.type.bytes || access.strides->back().constant() == 0);
  });
  std::vector<LibraryCall> calls;
  if (!only_stores || !contiguous || !loop.calls.empty()) return calls;
  const bool loads = std::ranges::any_of(loop.accesses, [](const auto& access) {
    return !access.stores && access.strides->back().constant() != 0;
  });
  for (const auto& access : loop.accesses) {
    if (access.stores && access.strides->back().constant() != 0)
      calls.push_back({loads ? "memcpy" : "memset", access.type.bytes});
  }
  return calls;
}

std::vector<std::vector<int>> block_guards(const MachineLoop& machine_loop, const SourceLoop& loop) {
  std::vector<std::vector<int>> guards(machine_loop.blocks.size());
  if (std::ranges::all_of(loop.steps, [](const Step& step) { return step.guard == 0; })) return guards;
  for (const auto& instruction : machine_loop.instructions) {
    const bool stores = instruction.memory && instruction.memory->stores && !instruction.memory->local;
    if (!stores && instruction.operations.total() == 0 && instruction.callee.empty()) continue;
    auto& known = guards[instruction.block];
    const int guard = guard_of(instruction, loop).value_or(0);
    if (guard != 0 && std::ranges::find(known, guard) == known.end()) known.push_back(guard);
  }
  return guards;
}

std::vector<MatchedLoop> loops_around(const Version& version, const Kernel& kernel, int innermost,
                                      Reshaping reshaping, const MachineCode& code) {
  std::vector<MatchedLoop> around;
  if (version.level < 0) return around;
  // After an interchange the parent's trips are not any source loop's; the plan counts them itself.
  int level = kernel.loops[reshaping == Reshaping::interchanged ? innermost : version.level].parent;
  for (int loop = code.loops[version.loop].parent; loop >= 0 && level >= 0; loop = code.loops[loop].parent) {
    const MachineLoop& outer = code.loops[loop];
    while (level >= 0 && reshaping != Reshaping::interchanged &&
           repeats_in(outer, kernel.loops[level]) == false && !kernel.loops[level].parallel) {
      level = kernel.loops[level].parent;
    }
    if (outer.is_function || level < 0) break;
    around.push_back({loop, level, 1, block_guards(outer, kernel.loops[level])});
    level = kernel.loops[level].parent;
  }
  return around;
}

// Versions that store for different statements are the parts of a distributed loop.
void number_parts(std::vector<Version>& versions, const SourceLoop& loop, const MachineCode& code) {
  if (std::ranges::any_of(loop.steps, [](const Step& step) { return step.guard != 0; })) return;
  std::vector<std::set<int>> parts;
  for (auto& version : versions) {
    std::set<int> lines;
    for (const auto& instruction : code.loops[version.loop].instructions) {
      if (!moves_data(instruction) || !instruction.memory->stores || !comes_from(instruction, loop)) continue;
      for (const auto& frame : instruction.origin) {
        if (frame.file == loop.first.file && frame.line >= loop.first.line && frame.line <= loop.last.line)
          lines.insert(frame.line);
      }
    }
    const auto same = std::ranges::find_if(parts, [&](const auto& part) {
      return lines.empty() || part.empty() || std::ranges::find_first_of(part, lines) != part.end();
    });
    version.part = static_cast<int>(same - parts.begin());
    if (same == parts.end()) parts.push_back(std::move(lines));
  }
}

void describe_versions(LoopMatch& match, const Kernel& kernel, int index, const MachineCode& code) {
  const SourceLoop& loop = kernel.loops[index];
  for (auto& version : match.versions) {
    const MachineLoop& machine_loop = code.loops[version.loop];
    bool plain_stores = false;
    for (const auto& instruction : machine_loop.instructions) {
      version.vector |=
          is_work(instruction) && instruction.vector_bytes > 0 && version.step * version.copies > 1;
      if (!moves_data(instruction) || !instruction.memory->stores) continue;
      (instruction.memory->non_temporal ? version.non_temporal : plain_stores) = true;
    }
    version.non_temporal &= !plain_stores;
    for (const auto& instruction : machine_loop.instructions) {
      const bool is_foreign = version.level < 0 || machine_loop.is_function;
      if (is_foreign && !instruction.callee.empty() && !comes_from(instruction, loop))
        version.foreign_calls.push_back(instruction.callee);
    }
    version.block_guards = block_guards(machine_loop, loop);
    version.around = loops_around(version, kernel, index, match.reshaping, code);
  }
  std::ranges::stable_sort(match.versions, std::greater{}, [&](const Version& version) {
    // Of two for the same step, the one with run-time strides is the fallback for sections of arrays.
    const auto& instructions = code.loops[version.loop].instructions;
    const auto general = std::ranges::count_if(instructions, [](const auto& instruction) {
      return moves_data(instruction) && instruction.memory->motion != Motion::constant_step;
    });
    return std::tuple(version.vector, general == 0, version.step, -general);
  });
  number_parts(match.versions, loop, code);
}

LoopMatch match_loop(const Kernel& kernel, int index, const MachineCode& code) {
  const SourceLoop& loop = kernel.loops[index];
  if (!loop.library_call.empty()) return {.library_calls = {{loop.library_call}}};
  SizeValues fixed;
  for (const auto& size : kernel.sizes) {
    if (size.from_caller) fixed[size.name] = *size.usual;
  }
  std::vector<SizeValues> views{{}};
  if (!fixed.empty()) views.insert(kernel.exported ? views.end() : views.begin(), fixed);

  auto copies = copies_of(loop, kernel, code);
  const bool left_a_trace = !copies.empty();
  if (loop.parent >= 0)
    std::ranges::move(copies_of(kernel.loops[loop.parent], kernel, code), std::back_inserter(copies));
  for (const auto& copy : copies) {
    LoopMatch match;
    for (auto view = views.begin(); view != views.end() && match.versions.empty(); ++view) {
      match = explain_copy(kernel, index, code, copy, *view);
    }
    match.library_calls = library_calls(loop, code, match, copy);
    // A loop beside calls for all its stores is the fallback for arrays that overlap or have gaps.
    if (const auto plain = plain_copies(loop); !plain.empty() && match.library_calls.size() >= plain.size()) {
      match = {.library_calls = match.library_calls};
    }
    describe_versions(match, kernel, index, code);
    if (!match.versions.empty() || !match.library_calls.empty()) return match;
  }
  if (auto calls = plain_copies(loop); !calls.empty()) return {.library_calls = std::move(calls)};
  return {.unknown = left_a_trace ? says::unmatched_loop(loop.position) : says::loop_removed(loop.position)};
}

// Several source loops may have been unrolled or fused into one machine loop.
void share_machine_loops(std::vector<LoopMatch>& matches, const Kernel& kernel, const MachineCode& code) {
  std::map<int, double> claimed;
  for (std::size_t index = 0; index < matches.size(); ++index) {
    for (auto& version : matches[index].versions) {
      version.share = std::max(0.5, 1.0 * count_from(code.loops[version.loop], kernel.loops[index]));
      // A callee's loop is the same for each call to it.
      const bool repeats =
          std::ranges::any_of(matches.begin(), matches.begin() + index, [&](const LoopMatch& earlier) {
            return kernel.loops[&earlier - matches.data()].first == kernel.loops[index].first &&
                   std::ranges::find(earlier.versions, version.loop, &Version::loop) !=
                       earlier.versions.end();
          });
      if (!repeats) claimed[version.loop] += version.share;
    }
  }
  const auto whole = [&](int loop) {
    const MachineLoop& machine_loop = code.loops[loop];
    const bool holds_more = machine_loop.is_function || !machine_loop.inner_loops.empty();
    return std::max(holds_more ? static_cast<double>(machine_loop.instructions.size()) : 0.0, claimed[loop]);
  };
  for (auto& match : matches) {
    for (auto& version : match.versions) {
      version.share /= whole(version.loop);
      for (auto& outer : version.around)
        outer.share = 1 - claimed[outer.loop] / std::max(1.0, whole(outer.loop));
    }
  }
}

}  // namespace

std::vector<LoopMatch> match_loops(const Kernel& kernel, const MachineCode& code) {
  std::vector<LoopMatch> matches(kernel.loops.size());
  for (int index = 0; index < std::ssize(kernel.loops); ++index) {
    const SourceLoop& loop = kernel.loops[index];
    if (loop.inner_loops.empty() && !loop.unknown) matches[index] = match_loop(kernel, index, code);
  }
  tell_twins_apart(matches, kernel, code);
  share_machine_loops(matches, kernel, code);
  return matches;
}

}  // namespace cyclecast
