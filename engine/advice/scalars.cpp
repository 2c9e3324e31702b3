#include "engine/advice/scalars.hpp"

#include <fmt/core.h>

namespace cyclecast {
namespace {

bool lies_in(const Kernel& kernel, int loop, int outer) {
  while (loop > outer) loop = kernel.loops[loop].parent;
  return loop == outer;
}

bool only_accumulates(const SourceLoop& loop, const Variable& variable) {
  return loop.inner_loops.empty() && variable.array >= 0 &&
         std::ranges::all_of(loop.accesses, [&](const SourceAccess& access) {
           return !access.stores || access.array != variable.array || access.accumulates;
         });
}

std::string needs_the_one_before(const SourceLoop& loop, const std::string& variable) {
  return fmt::format("An iteration of the loop on line {} may need the {} of the one before.",
                     loop.position.line, variable);
}

std::optional<std::string> why_memory_keeps_order(const Kernel& kernel, int outer) {
  const SourceLoop& loop = kernel.loops[outer];
  std::set<int> read, written;
  for (const VariableUse& use : kernel.variables.uses) {
    if (!lies_in(kernel, use.loop, outer)) continue;
    const Variable& variable = kernel.variables.all[use.variable];
    if (variable.kind == Variable::Kind::unseen)
      return fmt::format("The order of the calls to {}, whose code is not at hand, may matter.",
                         variable.name);
    if (variable.kind == Variable::Kind::shared || variable.kind == Variable::Kind::local)
      (use.writes ? written : read).insert(use.variable);
  }
  for (const int number : written) {
    const Variable& variable = kernel.variables.all[number];
    if (read.contains(number) && !only_accumulates(loop, variable))
      return needs_the_one_before(loop, variable.name);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> why_open_ended(const AdviceSubject& subject, int loop, int depth) {
  const int level = subject.source_loop_at(loop, depth);
  if (level < 0) return std::nullopt;
  const SourceLoop& source = subject.source_of(loop)->kernel.loops[level];
  if (source.trips && !source.exits_early) return std::nullopt;
  return fmt::format("Data decides when the loop on line {} ends.", source.position.line);
}

std::optional<std::string> why_in_order(const AdviceSubject& subject, int loop, int depth) {
  const int level = subject.source_loop_at(loop, depth);
  if (level < 0) return std::nullopt;
  if (auto reason = why_open_ended(subject, loop, depth)) return reason;
  const Kernel& kernel = subject.source_of(loop)->kernel;
  const SourceLoop& source = kernel.loops[level];
  if (!source.carried_variable.empty()) return needs_the_one_before(source, source.carried_variable);
  return why_memory_keeps_order(kernel, level);
}

std::string side_effects_of_reordering(const AdviceSubject& subject, int loop, int depth) {
  const int level = subject.source_loop_at(loop, depth);
  if (level < 0) return {};
  const auto& loops = subject.source_of(loop)->kernel.loops;
  const SourceLoop& innermost = loops[*subject.site(loop).source_loop];
  if (loops[level].reduces) return " It changes the order of a reduction's terms, and so the rounding.";
  if (!innermost.reduces && innermost.carried_variable.empty()) return {};
  return fmt::format(" What the loop on line {} keeps in scalars needs a copy for each row in progress.",
                     innermost.position.line);
}

}  // namespace cyclecast
