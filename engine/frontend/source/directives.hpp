// What a function's OpenMP directives say, with those of all that it calls.
#pragma once

#include <optional>
#include <vector>

#include "engine/program/kernel.hpp"

namespace llvm {
class Function;
}

namespace cyclecast {

// A line as one chain of calls reaches it. It is the same with and without OpenMP.
struct CalledLine {
  InlineChain context;
  std::string file;
  int line = 0;

  auto operator<=>(const CalledLine&) const = default;
};

struct LoopDirective {
  CalledLine place;
  int region = 0;
  std::optional<LoopSharing> sharing;  // Empty in a region inside another, which gets one thread.
};

// A loop that no directive has replaced.
struct KeptLoop {
  CalledLine place;
  int region = 0;
  bool alone = false;            // One thread runs it.
  bool divided_by_team = false;  // Its trips are.
};

struct PlacedEvent {
  TeamEvent::Kind kind = TeamEvent::Kind::fork;
  int region = 0;
  Expression when;
  std::optional<CalledLine> loop;  // The innermost round it.
  int after = -1;                  // A directive.
};

struct Directives {
  std::vector<ParallelRegion> regions{1};  // Without events. The first is one that a caller may have opened.
  std::vector<LoopDirective> directives;
  std::vector<KeptLoop> kept_loops;
  std::vector<PlacedEvent> events;
  std::vector<Size> sizes;  // With the inputs, those that clauses may name.
  std::vector<Input> inputs;
  Diagnostics diagnostics;
};

// Of a module that follow_first_thread() has rewritten. Throws Unsupported.
[[nodiscard]] Directives read_directives(llvm::Function& function);

}  // namespace cyclecast
