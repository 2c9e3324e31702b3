#include "validation/calibration/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <numeric>
#include <utility>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/quantities.hpp"
#include "validation/diagnostics.hpp"
#include "validation/timing/buffer.hpp"
#include "validation/timing/child.hpp"
#include "validation/timing/crew.hpp"
#include "validation/timing/openmp.hpp"
#include "validation/timing/sampling.hpp"
#include "validation/timing/shared_object.hpp"

namespace cyclecast {
namespace {

std::vector<int> core_range(int first, int count) {
  std::vector<int> cores(count);
  std::iota(cores.begin(), cores.end(), first);
  return cores;
}

// Where a stream experiment's arrays lie: each core's together, and each array on other cache sets.
struct StreamLayout {
  explicit StreamLayout(const Experiment& experiment) {
    const int arrays = experiment.stream().arrays();
    const auto granules =
        static_cast<std::size_t>(experiment.footprint.value) / experiment.cores / arrays / stream_granule;
    bytes = std::max<std::size_t>(granules, 1) * stream_granule;
    pitch = whole_pages(bytes) + staggered_offset(1);
    const std::size_t overhang = experiment.stream().more_rows * experiment.stream().row_bytes;
    per_core = ((pitch * arrays + overhang) / small_page + 1) * small_page;
  }

  std::size_t bytes, pitch, per_core;
};

// So large that the caches keep next to nothing of it, whatever their replacement policy. The factors are
// judgements.
std::size_t arena_bytes(const std::vector<Experiment>& experiments) {
  Bytes wanted{512 << 20}, least;
  for (const Experiment& experiment : experiments) {
    wanted = std::max(wanted, (experiment.purpose == Purpose::unbalanced ? 4 : 8) * experiment.footprint);
    least = std::max(least, 4 * experiment.footprint);
  }
  constexpr double usable_share = 0.75;
  const Bytes allowed = available_memory() * usable_share;
  if (allowed < least) {
    throw Unsupported(
        says::no_room_to_calibrate({}, readable(least / usable_share), readable(available_memory())));
  }
  return static_cast<std::size_t>(std::min(wanted, allowed).value);
}

class LoopBench {
 public:
  LoopBench(const Machine& outline, const std::vector<Experiment>& experiments)
      : machine_(outline), code_(assembled(experiments)), arena_(arena_bytes(experiments)) {
    // Ordinary numbers, since some memory controllers drop stores of zeros.
    std::memset(arena_.data(), 0x3f, arena_.size());
  }

  [[nodiscard]] Probe probe(const Experiment& experiment) {
    LoopFunction* const loop = code_.function<LoopFunction>(symbols_.at(experiment.loop));
    if (experiment.purpose == Purpose::capacity) return capacity_probe(experiment, loop);
    if (std::holds_alternative<StreamingLoop>(experiment.loop)) return stream_probe(experiment, loop);
    if (std::holds_alternative<ScatterLoop>(experiment.loop)) return scatter_probe(experiment, loop);
    const auto run = [this, loop, cores = core_range(0, experiment.cores)](std::uint64_t repeats) {
      crew_.run(cores, [&](int) { loop(repeats, nullptr, 0, 0); });
    };
    // Wide units wake up slowly, and may change the clock when they do.
    return {run, [run] { run(10'000); }};
  }

 private:
  SharedObject assembled(const std::vector<Experiment>& experiments) {
    std::string text;
    for (const Experiment& experiment : experiments) {
      const auto [entry, is_new] = symbols_.emplace(experiment.loop, fmt::format("loop_{}", symbols_.size()));
      if (is_new) text += loop_assembly(machine_.target, experiment.loop, entry->second);
    }
    return SharedObject::assemble(text);
  }

  [[nodiscard]] bool in_memory(const Experiment& experiment) const {
    return experiment.level == machine_.caches.size();
  }

  // The stretch of the arena that has gone unused for longest.
  std::byte* next_window(std::size_t bytes) {
    if (window_ + bytes > arena_.size()) window_ = 0;
    return arena_.data() + std::exchange(window_, window_ + bytes);
  }

  Probe stream_probe(const Experiment& experiment, LoopFunction* loop) {
    const StreamLayout layout(experiment);
    const std::size_t shift = experiment.purpose == Purpose::misaligned ? 8 : 0;
    const bool moves_on = in_memory(experiment);
    const auto run = [=, this,
                      cores = core_range(experiment.first_core, experiment.cores)](std::uint64_t repeats) {
      std::byte* const data = moves_on ? next_window(layout.per_core * cores.size()) : arena_.data() + shift;
      crew_.run(cores,
                [&](int rank) { loop(repeats, data + rank * layout.per_core, layout.bytes, layout.pitch); });
    };
    // From memory, one window fills the caches with this loop's own mix of clean and dirty lines.
    if (moves_on) return {run, [run] { run(1); }, 1};
    return {run, [run] { run(4); }};
  }

  // Which lines collide in a cache depends on the pages that the system gave, so each sample takes others.
  Probe capacity_probe(const Experiment& experiment, LoopFunction* loop) {
    const StreamLayout layout(experiment);
    const auto run = [=, this](std::uint64_t repeats) { loop(repeats, place_, layout.bytes, layout.pitch); };
    const auto move_on = [=, this] {
      place_ = next_window(layout.per_core);
      run(4);
    };
    return {run, move_on};
  }

  Probe scatter_probe(const Experiment& experiment, LoopFunction* loop) {
    if (in_memory(experiment)) {
      const auto run = [this, loop](std::uint64_t repeats) {
        loop(repeats, arena_.data(), std::bit_floor(arena_.size()), seed_ += 1'000'003);
      };
      return {run, [run] { run(2000); }};
    }
    const auto bytes = static_cast<std::uint64_t>(experiment.footprint.value);
    const auto lines = static_cast<std::uint64_t>(experiment.footprint / machine_.line);
    LoopFunction* const warm =
        code_.function<LoopFunction>(symbols_.at(ScatterLoop{1, static_cast<int>(bytes / lines)}));
    return {[=, this](std::uint64_t repeats) { loop(repeats, arena_.data(), bytes, 0); },
            [=, this] { warm(4 * lines, arena_.data(), bytes, 0); }};
  }

  const Machine& machine_;
  std::map<SyntheticLoop, std::string> symbols_;
  SharedObject code_;
  Crew crew_;
  Pin pin_;  // Before the arena is touched, which puts it in the first domain.
  Buffer arena_;
  std::size_t window_ = 0;
  std::byte* place_ = nullptr;
  std::uint64_t seed_ = 0;
};

TimedProbe reading_of(const Machine& machine, const Experiment& experiment, const ProbeTiming& timing,
                      Hertz clock) {
  const bool in_memory = experiment.level == machine.caches.size();
  // What lies beyond the core keeps its pace when wide vectors slow the core down.
  const bool slowed = experiment.level >= std::min<std::size_t>(2, machine.caches.size()) &&
                      straining_bits(experiment.loop) > 0 && timing.clock < clock * same_clock;
  const double stretch = slowed ? clock / timing.clock : 1;
  Distribution cycles = in_memory ? timing.seconds.scaled(clock.value) : timing.cycles.scaled(stretch);
  if (std::holds_alternative<StreamingLoop>(experiment.loop)) {
    cycles = cycles.scaled(machine.line / Bytes(StreamLayout(experiment).bytes));
  }
  // A kernel from memory runs for too long to fit in the quietest moments.
  return {experiment, Cycles{in_memory ? cycles.lower_quartile : cycles.low},
          std::max(cycles.spread(), timing.drift), timing.clock, stretch};
}

constexpr std::string_view team_source = R"(
void forks(unsigned long repeats, int trips) {
  while (repeats--) {
#pragma omp parallel for schedule(static)
    for (int i = 0; i < trips; ++i) __asm__ volatile("");
  }
}
void barriers(unsigned long repeats, int trips) {
#pragma omp parallel
  for (unsigned long repeat = 0; repeat < repeats; ++repeat) {
#pragma omp for schedule(static)
    for (int i = 0; i < trips; ++i) __asm__ volatile("");
  }
}
void reductions(unsigned long repeats, int trips) {
  double sum = 0;
  while (repeats--) {
#pragma omp parallel for schedule(static) reduction(+ : sum)
    for (int i = 0; i < trips; ++i) __asm__ volatile("");
  }
}
void chunks(unsigned long repeats, int trips) {
  unsigned long taken = 0;
#pragma omp parallel
  while (__atomic_fetch_add(&taken, 1, __ATOMIC_SEQ_CST) < repeats) {}
}
)";

struct TeamTimings {
  ProbeTiming fork, barrier, fork_with_reduction, chunk;
};

TeamTimings time_team(const std::filesystem::path& library, int cores, Seconds budget,
                      const Progress& progress) {
  const SharedValues<TeamTimings> shared(1);
  const ChildOutcome outcome = run_in_child(
      [&](const ChildReporter& reporter) {
        prepare_openmp(core_range(0, cores));
        const SharedObject code(library);
        std::vector<Probe> probes;
        for (const char* name : {"forks", "barriers", "reductions", "chunks"}) {
          const auto loop = code.function<void(std::uint64_t, int)>(name);
          probes.push_back({[=](std::uint64_t repeats) { loop(repeats, cores); }, [=] { loop(10, cores); }});
        }
        const auto timings = sample_round_robin(probes, {.budget = budget}, reporter.progress);
        shared.front() = {timings[0], timings[1], timings[2], timings[3]};
      },
      budget + Seconds{60}, progress);
  if (outcome.end != ChildOutcome::End::finished) {
    throw Unsupported(says::openmp_does_not_run({}, cores, outcome.message));
  }
  return shared.front();
}

}  // namespace

Recording record(const Machine& outline, const std::vector<Experiment>& experiments, Seconds budget,
                 const Progress& progress) {
  LoopBench bench(outline, experiments);
  std::vector<Probe> probes;
  for (const Experiment& experiment : experiments) probes.push_back(bench.probe(experiment));
  const auto timings = sample_round_robin(probes, {.budget = budget, .sample = {200e-6}}, progress);

  std::vector<double> clocks, high_clocks;
  for (std::size_t i = 0; i < timings.size(); ++i) {
    if (experiments[i].cores > 1 || straining_bits(experiments[i].loop) > 0) continue;
    clocks.push_back(timings[i].clock.value);
    high_clocks.push_back(timings[i].high_clock.value);
  }
  const Distribution clock = distribution_of(clocks);
  Recording recording{.clock = {clock.median}, .clock_spread = clock.spread()};
  for (std::size_t i = 0; i < timings.size(); ++i) {
    recording.readings.push_back(reading_of(outline, experiments[i], timings[i], recording.clock));
    recording.readings.back().clock = timings[i].high_clock * (clock.median / quantile(high_clocks, 0.5));
  }
  return recording;
}

void record_team_costs(Machine& machine, Seconds budget, const Progress& progress) {
  const ScratchFolder folder;
  const auto library = folder.path() / "team.so";
  const Outcome built = build_library(team_source, "c", library, {"-O2", "-fopenmp"});
  if (!built.succeeded()) throw Unsupported(says::openmp_does_not_build({}, built.errors));

  const int all = machine.topology.cores();
  const std::array teams{std::pair{&TeamCost::one_core, 1}, std::pair{&TeamCost::two_cores, std::min(2, all)},
                         std::pair{&TeamCost::all_cores, all}};
  TeamTimings timings;
  for (std::size_t i = 0; i < teams.size(); ++i) {
    const auto [cost, cores] = teams[i];
    if (i == 0 || cores != teams[i - 1].second) {
      timings = time_team(library, cores, budget / 3, part_of(progress, i / 3.0, (i + 1) / 3.0));
    }
    const auto lower = [](Seconds& known, double seen) {
      if (known.value == 0 || seen < known.value) known = {seen};
    };
    lower(machine.fork.*cost, timings.fork.seconds.low);
    lower(machine.barrier.*cost, timings.barrier.seconds.low);
    lower(machine.reduction.*cost,
          std::max(0.0, timings.fork_with_reduction.seconds.low - timings.fork.seconds.low));
    lower(machine.chunk.*cost, timings.chunk.seconds.low);
  }
  machine.spreads["threads.fork"] = timings.fork.seconds.spread();
  machine.spreads["threads.barrier"] = timings.barrier.seconds.spread();
}

}  // namespace cyclecast
