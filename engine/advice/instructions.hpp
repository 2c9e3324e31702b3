// For changes to a loop's instructions. Where a compiler flag makes one, the source is compiled again with it
// and that code is timed; otherwise an ideal loop stands in.
#pragma once

#include "engine/advice/ideal_loop.hpp"
#include "engine/advice/kind.hpp"

namespace cyclecast {

// The first of these that a loop has hides the later ones.
enum class Hindrance { calls, chain, arithmetic };

struct CoreSpot {
  const AdviceSubject& subject;
  const Spot& spot;

  [[nodiscard]] const CoreWork& core() const { return subject.core(spot.front()); }
  // Both are null for a stream loop.
  [[nodiscard]] const SourceLoop* source() const;
  [[nodiscard]] const Compiler* compiler() const;

  // False also if a core that took no time would not speed the loop up.
  [[nodiscard]] bool suffers_from(Hindrance hindrance) const;
  // Not worthwhile, and not evaluated, for a spot that is too small to matter.
  [[nodiscard]] ChangeTrial trial(const std::function<void(CoreWork&)>& change) const;
  // Adds the first choice that speeds the loop up, if any, with its gain on all loops.
  bool add_flags(const std::vector<CompilerFlags>& choices, std::string_view purpose,
                 const std::string& reason, Findings& findings) const;
  // Why the compiler left it scalar, as a sentence to append; or empty.
  [[nodiscard]] std::string compiler_reason() const;
};

}  // namespace cyclecast
