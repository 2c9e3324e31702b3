#include "engine/predict/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

bool same_finding(const Diagnostic& a, const Diagnostic& b) {
  return a.kind == b.kind && a.message == b.message && a.cure == b.cure &&
         (a.kind->role != Role::unknown || a.place == b.place);
}

}  // namespace

std::vector<Finding> findings_of(const Prediction& prediction) {
  std::vector<Finding> findings;
  const auto finding_for = [&](const Diagnostic& diagnostic) -> Finding& {
    const auto known = std::ranges::find_if(
        findings, [&](const Finding& one) { return same_finding(one.diagnostic, diagnostic); });
    return known != findings.end() ? *known : findings.emplace_back(Finding{diagnostic});
  };
  for (int i = 0; i < std::ssize(prediction.loops); ++i) {
    const LoopPrediction& loop = prediction.loops[i];
    if (!loop.modelled()) finding_for(loop.result.unknown()).loops.push_back(i);
    for (const Diagnostic& diagnostic : loop.diagnostics) {
      std::vector<int>& sharers = finding_for(diagnostic).loops;
      if (sharers.empty() || sharers.back() != i) sharers.push_back(i);
    }
  }
  for (const Diagnostic& diagnostic : prediction.diagnostics) finding_for(diagnostic);
  return findings;
}

std::vector<Phrase> sentences_of(const Prediction& prediction, Role role) {
  const bool by_function = prediction.program->order == CallOrder::in_turn;
  std::vector<Phrase> phrases;
  for (const auto& [diagnostic, loops] : findings_of(prediction)) {
    // A whole program's loops have hundreds, which its report shows with each loop.
    if (diagnostic.kind->role != role || (prediction.program->run && !loops.empty())) continue;
    Phrase& phrase = phrases.emplace_back(diagnostic.sentence());
    if (loops.empty() || loops.size() == prediction.loops.size()) continue;
    std::vector<std::string> labels;
    for (const int i : loops) {
      const LoopSite& site = prediction.loops[i].site;
      add_once(labels, by_function ? site.function : loop_label(site));
    }
    phrase += fmt::format(" ({})", joined(labels, "; "));
  }
  return phrases;
}

std::string loop_label(const LoopSite& site) {
  return fmt::format("{}{}line {}", site.function, site.function.empty() ? "" : ", ", site.position.line);
}

}  // namespace cyclecast
