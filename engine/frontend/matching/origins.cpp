#include "engine/frontend/matching/origins.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace cyclecast {
namespace {

bool same_line(const Position& a, const Position& b) { return a.line == b.line && a.file == b.file; }

bool lies_in(const Position& position, const SourceLoop& loop) {
  if (position.line < loop.first.line || position.line > loop.last.line) return false;
  if (position.file != loop.first.file) return false;
  return position.column == 0 || (position >= loop.first && position <= loop.last);
}

// The calls that the loop's function was inlined through, if the instruction comes from the loop.
std::optional<std::span<const Position>> callers_of(const Instruction& instruction, const SourceLoop& loop) {
  const auto& chain = instruction.origin;
  const auto frame =
      std::ranges::find_if(chain.rbegin(), chain.rend(), [&](const auto& at) { return lies_in(at, loop); });
  if (frame == chain.rend()) return std::nullopt;
  return std::span(frame.base(), chain.end());
}

// Either may stop early: a callee need not be inlined, and a kernel may itself be.
template <class Same>
bool agree(std::span<const Position> a, std::span<const Position> b, const Same& same) {
  const std::size_t shared = std::min(a.size(), b.size());
  return std::ranges::equal(a.first(shared), b.first(shared), same);
}

bool is_own_symbol(const std::string& symbol, const Kernel& kernel) {
  const std::string stem = symbol.substr(0, symbol.find('.'));  // Outlined regions and clones add a suffix.
  if (stem == kernel.symbol) return true;
  // gfortran and flang spell a module's procedures differently.
  const auto module_end = stem.find("_MOD_");
  return module_end != std::string::npos && kernel.symbol.ends_with("P" + stem.substr(module_end + 5));
}

bool is_a_step(const Instruction& instruction, const SourceLoop& loop) {
  return std::ranges::any_of(
      loop.steps, [&](const Step& step) { return agree(step.origin, instruction.origin, same_line); });
}

struct Copy {
  std::vector<int> loops;
  bool works = false;
  double arithmetic = 0, foreign = 0;  // Foreign: from a lambda or a type that this kernel does not use.
};

}  // namespace

bool is_library_copy(const std::string& callee) {
  return callee == "memcpy" || callee == "memmove" || callee == "memset";
}

bool is_work(const Instruction& instruction) {
  return instruction.operations.total() > 0 || !instruction.callee.empty() || moves_data(instruction);
}

bool comes_from(const Instruction& instruction, const SourceLoop& loop) {
  return callers_of(instruction, loop).has_value();
}

int count_from(const MachineLoop& machine_loop, const SourceLoop& loop) {
  return static_cast<int>(std::ranges::count_if(
      machine_loop.instructions, [&](const auto& instruction) { return comes_from(instruction, loop); }));
}

std::optional<bool> repeats_in(const MachineLoop& machine_loop, const SourceLoop& loop) {
  std::optional<bool> inside;
  for (const auto& instruction : machine_loop.instructions) {
    const bool located = !instruction.origin.empty() && instruction.origin.front().line > 0;
    if (!instruction.branches || !located || !machine_loop.blocks[instruction.block].exits) continue;
    inside = inside.value_or(true) && comes_from(instruction, loop);
  }
  return inside;
}

std::vector<std::vector<int>> copies_of(const SourceLoop& loop, const Kernel& kernel,
                                        const MachineCode& code) {
  using Key = std::pair<std::string, InlineChain>;
  std::map<Key, Copy> copies;
  for (int index = 0; index < std::ssize(code.loops); ++index) {
    for (const auto& instruction : code.loops[index].instructions) {
      const auto callers = callers_of(instruction, loop);
      if (!callers) continue;
      Copy& copy = copies[{code.loops[index].symbol, {callers->begin(), callers->end()}}];
      if (copy.loops.empty() || copy.loops.back() != index) copy.loops.push_back(index);
      copy.works |= is_work(instruction);
      if (instruction.operations.total() == 0) continue;
      ++copy.arithmetic;
      copy.foreign += is_a_step(instruction, loop) ? 0 : 1;
    }
  }
  const auto rank = [&](const auto* entry) {
    const auto& [symbol, callers] = entry->first;
    return std::tuple(!agree(callers, loop.context, same_line), !is_own_symbol(symbol, kernel),
                      !entry->second.works, !agree(callers, loop.context, std::equal_to{}),
                      entry->second.foreign > entry->second.arithmetic / 2,
                      callers.size() > loop.context.size());
  };
  std::vector<const std::pair<const Key, Copy>*> ranked;
  for (const auto& entry : copies) ranked.push_back(&entry);
  std::ranges::stable_sort(ranked, {}, rank);
  std::vector<std::vector<int>> lists;
  for (const auto* entry : ranked) {
    // Another function's copy is no stand-in for the kernel's own.
    if (std::get<1>(rank(entry)) && !std::get<1>(rank(ranked.front())) &&
        entry->first.second.size() > loop.context.size())
      continue;
    lists.push_back(entry->second.loops);
  }
  return lists;
}

std::optional<int> guard_of(const Instruction& instruction, const SourceLoop& loop) {
  if (instruction.origin.empty()) return std::nullopt;
  const auto agreed_guard = [&](const auto& same) {
    std::optional<int> guard;
    for (const auto& step : loop.steps) {
      if (step.origin.empty() || !agree(step.origin, instruction.origin, same)) continue;
      if (guard && guard != step.guard) return std::optional<int>();
      guard = step.guard;
    }
    return guard;
  };
  const auto by_line = agreed_guard(same_line);
  return by_line ? by_line : agreed_guard(std::equal_to{});
}

}  // namespace cyclecast
