#include "engine/advice/instructions.hpp"

namespace cyclecast {
namespace {

bool waits_for_chain(const CoreWork& loop) {
  constexpr double dominant = 0.9;  // Of T_OL; a judgement.
  const CoreTime& time = *loop.steady->time;
  const auto& instructions = loop.steady->instructions();
  return time.recurrence >= dominant * time.overlapping &&
         std::ranges::any_of(time.critical_recurrence, [&](int each) {
           return instructions[each].operations.total() > 0 ||
                  time.recurrence / loop.steady->iterations > CyclesPerIteration{1};
         });
}

Hindrance hindrance_of(const CoreWork& loop) {
  if (calls_functions(loop)) return Hindrance::calls;
  return waits_for_chain(loop) ? Hindrance::chain : Hindrance::arithmetic;
}

}  // namespace

const SourceLoop* CoreSpot::source() const {
  const NestedLoops* nests = subject.source_of(spot.front());
  return nests == nullptr ? nullptr : &nests->kernel.loops[*subject.site(spot.front()).source_loop];
}

const Compiler* CoreSpot::compiler() const {
  if (source() == nullptr) return nullptr;
  const Build& build = subject.baseline.build;
  const auto& unit = build.artefacts[build.program->calls[subject.site(spot.front()).call].function].unit;
  return unit ? &*unit->compiler : nullptr;
}

bool CoreSpot::suffers_from(Hindrance hindrance) const {
  if (!core().steady || hindrance_of(core()) != hindrance) return false;
  const ChangeTrial& bound = subject.trial_without_core();
  return bound.worthwhile &&
         std::ranges::any_of(spot, [&](int loop) { return subject.speeds_up(bound, loop); });
}

ChangeTrial CoreSpot::trial(const std::function<void(CoreWork&)>& change) const {
  if (!subject.could_matter(spot)) return {};
  Plan changed = subject.plan;
  for (const int loop : spot) {
    if (subject.core(loop).steady) change(*changed.loops[loop].core);
  }
  return subject.trial(changed, spot);
}

bool CoreSpot::add_flags(const std::vector<CompilerFlags>& choices, std::string_view purpose,
                         const std::string& reason, Findings& findings) const {
  for (const CompilerFlags& flags : choices) {
    const ChangeTrial* rebuilt = compiler() == nullptr ? nullptr : subject.trial_with(flags);
    if (rebuilt == nullptr ||
        std::ranges::none_of(spot, [&](int loop) { return subject.speeds_up(*rebuilt, loop); }))
      continue;
    const std::string action = fmt::format("{}: compile with {}.", purpose, joined(flags, " "));
    if (!findings.add(subject.proposal(spot.front(), action, reason), *rebuilt)) continue;
    findings.changes.back().flags = flags;
    return true;
  }
  return false;
}

std::string CoreSpot::compiler_reason() const {
  if (compiler() == nullptr || is_vectorised(core())) return {};
  const Position &first = source()->first, &last = source()->last;
  for (const auto& [place, reason] : subject.baseline.remarks_of(*compiler())) {
    if (place.file == first.file && first.line <= place.line && place.line <= std::max(first.line, last.line))
      return fmt::format(" The compiler did not vectorise it, and says: \"{}\".", reason);
  }
  return {};
}

}  // namespace cyclecast
