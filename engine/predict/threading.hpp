// Which loops of a call a team shares, and what that costs it: as the directives say, or as a what-if.
#pragma once

#include "engine/predict/bound_kernel.hpp"
#include "engine/predict/call_plan.hpp"

namespace cyclecast {

// Whether the counter at this depth moves an address in the loop, or in one inside it.
[[nodiscard]] bool moves_addresses(const Kernel& kernel, int depth, const SourceLoop& loop);

// What omp_get_max_threads() is to the analysis, which follows a team as one member.
[[nodiscard]] int threads_seen_by(const Kernel& kernel, int cores);
[[nodiscard]] SizeValues with_team_size(SizeValues sizes, const Kernel& kernel, int cores);

// Teams with the same number here have the same plan.
[[nodiscard]] int plan_number(const Program& program, int cores);

class Threading {
 public:
  Threading(const NestedLoops& nests, const BoundKernel& bound, const CallSetting& setting);

  // Empty unless the team splits this very loop; then as Loop::most_members.
  [[nodiscard]] std::optional<double> members_in(int loop) const;
  // For an innermost loop.
  [[nodiscard]] LoopWork shared(LoopWork work, int loop) const;
  [[nodiscard]] Diagnostics notes_on(int loop) const;
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  struct Split {
    double trips = 0;  // Of all collapsed loops together.
    int most_threads = 0;
    Handout handout;
  };
  struct LoopState {
    std::optional<Split> split;
    std::optional<Diagnostic> why_serial;
    double forks = 0, barriers = 0, reductions = 0;  // Charged to it, if it is innermost.
  };

  void suppose_parallel(int loop);
  void follow_region(int region);
  void charge(const TeamEvent& event, int region);
  [[nodiscard]] Split split_of(int loop, const LoopSharing& sharing);
  [[nodiscard]] std::optional<std::int64_t> value_of(const Clause& clause, int loop, const char* name);

  const NestedLoops& nests_;
  const BoundKernel& bound_;
  const Kernel& kernel_;
  int cores_;
  std::vector<LoopState> loops_;
  std::vector<int> region_threads_;  // By region; 0 for all.
  Diagnostics diagnostics_;
};

}  // namespace cyclecast
