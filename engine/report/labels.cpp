#include "engine/report/labels.hpp"

#include <algorithm>

#include "engine/report/layout.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {

const std::string& name_of(const Program& program) {
  return program.title.empty() ? program.input : program.title;
}

std::string_view name_of(Role role) {
  return role == Role::unknown ? "unknown" : role == Role::assumption ? "assumption" : "note";
}

std::string loop_labels(const Prediction& prediction, const std::vector<int>& loops) {
  std::vector<std::string> labels;
  for (const int loop : loops) add_once(labels, loop_label(prediction.loops[loop].site));
  return loops.empty() ? "part of " + name_of(*prediction.program) : joined(labels, "; ");
}

std::string range_text(const Ends<Seconds>& range) {
  return readable(range.low) + " to " + readable(range.high);
}

std::string spread_text(const Ends<Seconds>& range, Seconds time) {
  return time.value > 0
             ? fmt::format("-{} +{}", percent_text(1 - range.low / time), percent_text(range.high / time - 1))
             : "";
}

std::string range_sentence(const Range& range, const Machine& machine, const Vocabulary& words,
                           std::optional<CyclesPerCl> cycles) {
  const auto in_cycles = [&](Seconds time) { return figure(cycles->value * (time / range.causes.time())); };
  const Diagnostic widest = narrowing(range, machine);
  return fmt::format(
      "Range {}, widened by {}; {}.",
      cycles ? in_cycles(range.low) + " to " + in_cycles(range.high) + " cy/CL" : range_text(range),
      widest.message.text(words), widest.cure.text(words));
}

std::string share_text(Seconds part, const Prediction& prediction) {
  const auto& total = prediction.total.seconds;
  return total && total->value > 0 ? percent_text(part / *total) : "";
}

std::string modelled_clause(const Prediction& prediction) {
  if (!prediction.sized || prediction.total.modelled.value <= 0) return {};
  return "; what is modelled takes " + readable(prediction.total.modelled);
}

std::vector<std::string> texts_of(const std::vector<Phrase>& phrases, const Vocabulary& words) {
  std::vector<std::string> texts;
  for (const Phrase& phrase : phrases) texts.push_back(phrase.text(words));
  return texts;
}

std::vector<SharedReason> reasons_of(const Prediction& prediction, const Vocabulary& words) {
  std::vector<SharedReason> reasons;
  for (const auto& [diagnostic, loops] : findings_of(prediction)) {
    if (diagnostic.kind->role != Role::unknown) continue;
    const std::string text = diagnostic.sentence().text(words);
    const auto same = std::ranges::find(reasons, text, &SharedReason::text);
    SharedReason& reason = same == reasons.end() ? reasons.emplace_back(SharedReason{text}) : *same;
    reason.loops.insert(reason.loops.end(), loops.begin(), loops.end());
  }
  return reasons;
}

}  // namespace cyclecast
