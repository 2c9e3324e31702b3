// Turns a program's accesses into touches of lines.
#pragma once

#include <random>
#include <vector>

#include "engine/cache/lru.hpp"
#include "engine/cache/outline.hpp"

namespace cyclecast {

// An access of the program, and what has been counted for it.
struct CacheProbe {
  const Access* access = nullptr;
  std::vector<int> stages;      // Those of the loops around it.
  std::uint32_t governing = 0;  // Bit d: the trips of one of them depend on counter d.
  int sweep_depth = 0;
  bool others_read = false;
  double executions = 0;
  std::vector<double> skim_credits;  // Touches, by core. In debt, it sits out the rounds that are skimmed.

  std::vector<double> fetched;  // Lines, by link.
};

// A loop, or the program.
struct Stage {
  struct Step {
    bool is_loop = false;
    int index = 0;  // Of a stage or a probe.
  };

  const Loop* loop = nullptr;
  int depth = -1;
  std::vector<Step> steps;
  int first_probe = 0, end_probe = 0;
  bool innermost = true, repeats = true, reshapes = false, splits = false;
  std::int64_t period = 1;  // Iterations after which the slowest access has moved by a line.
  std::int64_t leap = 1;    // Iterations in which no access can pass a line by.
  double entries = 0, iterations = 0;
};

class Replay {
 public:
  Replay(const Nests& program, const Hierarchy& hierarchy);

  void touch_once(CacheProbe& probe);
  void run_innermost(const Stage& stage, std::int64_t first, std::int64_t end);
  // Touches the probe's lines in the loops from `depth` inwards, each about once, until `work` reaches
  // the limit.
  void skim(CacheProbe& probe, int depth, double limit);

  std::vector<Stage> stages;  // The program first.
  std::vector<CacheProbe> probes;
  LruCaches caches;
  Counters counters{}, trips{};
  int core = 0;
  double work = 0;   // Lines touched ...
  double fills = 0;  // ... and those of them that came from memory.

  bool chance(double share) { return share >= 1 || std::uniform_real_distribution()(random_) < share; }

 private:
  struct Cursor {
    CacheProbe* probe;
    std::uint64_t address, stride;
    std::uint64_t first_line, last_line;  // Of its latest touch.
    bool irregular;
  };

  int add_stage(const std::vector<Statement>& body, const Loop* loop, CacheProbe& place, bool repeats);
  void add_probe(const Access& access, CacheProbe place);
  [[nodiscard]] std::uint64_t address_of(const CacheProbe& probe) const;
  [[nodiscard]] std::uint64_t drawn_offset(const CacheProbe& probe) const;
  void touch_lines(CacheProbe& probe, std::uint64_t first, std::uint64_t last);  // Addresses.
  void touch_here(CacheProbe& probe);
  void advance(Cursor& cursor, std::int64_t counter);

  std::int64_t line_;
  int line_shift_;
  std::size_t links_;
  std::minstd_rand random_;
  std::vector<Cursor> cursors_;
};

}  // namespace cyclecast
