// A kind of advice is one file in kinds/, which defines its AdviceKind, and one line of the list below.
#pragma once

#include <fmt/core.h>

#include <variant>

#include "engine/advice/subject.hpp"
#include "engine/support/text.hpp"

// Equal gains, and obstacles, are listed in this order; neighbours that work on spots take each spot in turn.
#define CYCLECAST_ADVICE_KINDS(KIND) \
  KIND(blocking)                     \
  KIND(interchange)                  \
  KIND(non_temporal_stores)          \
  KIND(padding)                      \
  KIND(fusion)                       \
  KIND(vector_math)                  \
  KIND(recurrence)                   \
  KIND(vectorisation)                \
  KIND(divides)                      \
  KIND(single_precision)             \
  KIND(first_touch)                  \
  KIND(fewer_cores)

namespace cyclecast {

struct Findings {
  std::vector<Change> changes;
  std::vector<Proposal> obstacles;
  Diagnostics diagnostics;

  // Only if the trial is worthwhile, which it returns.
  bool add(Proposal proposal, const ChangeTrial& trial) {
    if (trial.worthwhile) changes.push_back({std::move(proposal), trial.gain, trial.kernel_gain});
    return trial.worthwhile;
  }
};

template <class... Scope>
using Propose = void (*)(const Scope&..., Findings&);

struct AdviceKind {
  std::string_view name;
  // Called for each loop of the source, for each pass, or once for the whole input.
  std::variant<Propose<AdviceSubject, Spot>, Propose<AdviceSubject>, Propose<Baseline>> propose;
  Drawback drawback = Drawback::none;
};

namespace kinds {
#define CYCLECAST_DECLARE(name) extern const AdviceKind name;
CYCLECAST_ADVICE_KINDS(CYCLECAST_DECLARE)
#undef CYCLECAST_DECLARE
}  // namespace kinds

}  // namespace cyclecast
