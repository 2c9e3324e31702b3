// Runs a program through LRU caches. Of a loop that is too long, it runs the start, the end and some windows
// between, which stand for the rest. Before each window it skims the lines of the iterations left out, so
// that the caches hold what they would.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/cache/diagnostics.hpp"
#include "engine/cache/replay.hpp"
#include "engine/cache/stream.hpp"
#include "engine/cache/traffic.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// All of these are judgements of time against precision. Work is in touches of lines.
constexpr double window_work = 25'000;
constexpr double least_sampled_work = 250'000;
constexpr double max_work = 1'000'000'000;
constexpr double refill_margin = 1.25;  // Some sets get fewer lines than others.

// Of a loop whose iterations differ in shape, by how many such loops around it are sampled.
constexpr std::array most_windows{12, 3, 1};
constexpr std::int64_t parallel_batch = 256;  // Iterations of an innermost loop that a core runs at a turn.
constexpr std::int64_t least_stratum_rounds = 12;
constexpr double flushing_fills = 4;  // Times the caches' lines: so many touches leave nothing older in them.
constexpr double evening_entries = 1000;  // Over so many entries of a loop, chance evens out.
constexpr double least_round_work = 0.01, least_period_fills = 0.25;  // Keep quotients finite.

class Simulation {
 public:
  Simulation(const Nests& program, const Hierarchy& hierarchy, Start start)
      : replay_(program, hierarchy), hierarchy_(hierarchy), accounts_(program.accounts), start_(start) {}

  std::vector<Traffic> traffic() {
    const Stage& program = replay_.stages[0];
    std::vector<Traffic> traffic;
    if (start_ != Start::isolated) weighted(start_ == Start::cold ? 1 : 0, [&] { run_body(program); });
    // What a first run makes dirty may never leave, so it is charged the evictions of a later one.
    if (start_ == Start::cold) traffic = fetches();
    const bool parallel = std::ranges::any_of(replay_.stages, &Stage::splits);
    const double like_caches = parallel ? 1.0 * hierarchy_.team / replay_.caches.cores() : 1;
    weighted(like_caches, [&] { replay_.caches.start_counting(); });
    run_body(program);
    weighted(like_caches, [&] { replay_.caches.finish_counting(); });
    if (start_ != Start::cold) traffic = fetches();
    add_evictions(traffic);
    return traffic;
  }

 private:
  // One run of a loop. In each round, every simulated core runs its next iteration.
  struct Run {
    Stage& stage;
    std::vector<std::pair<std::int64_t, std::int64_t>> chunks;  // By core, if the team splits the loop.
    std::int64_t rounds = 0, next = 0;
    std::int64_t settled = 0;    // Rounds before this one have run, or a window stands for them.
    double work = 0, fills = 0;  // Per round, lately.
  };

  void weighted(double factor, const auto& action) {
    const double before = replay_.caches.weight;
    replay_.caches.weight *= factor;
    action();
    replay_.caches.weight = before;
  }

  void run_body(const Stage& stage) {
    for (const auto& step : stage.steps) {
      if (!step.is_loop) {
        replay_.touch_once(replay_.probes[step.index]);
        continue;
      }
      enter(replay_.stages[step.index]);
      if (start_ == Start::isolated && stage.repeats) replay_.caches.empty();
    }
  }

  void enter(Stage& stage) {
    const std::int64_t trips = replay_.trips[stage.depth] = stage.loop->trips.at(replay_.counters);
    if (trips <= 0 || stage.first_probe == stage.end_probe) return;
    double share = stage.loop->share;
    double entries = 1;
    for (int depth = 0; depth < stage.depth; ++depth) entries *= replay_.trips[depth];
    if (share < 1 && entries >= evening_entries) {
      if (!replay_.chance(share)) return;
      share = 1;
    }
    stage.entries += replay_.caches.weight * share;
    stage.iterations += replay_.caches.weight * share * trips;
    Run run{.stage = stage, .rounds = trips};
    if (stage.splits && hierarchy_.team > 1) share *= split(run, trips);
    if (start_ == Start::isolated && stage.repeats) share *= std::exchange(run.rounds, 1);
    weighted(share, [&] { run_loop(run); });
    if (replay_.work > max_work) throw Unsupported(says::simulation_too_long({}));
  }

  // Gives the simulated cores the chunks in the middle. Returns how many times their work the team does.
  double split(Run& run, std::int64_t trips) const {
    const std::int64_t team = std::min<std::int64_t>(hierarchy_.team, trips);
    const std::int64_t cores = std::min<std::int64_t>(replay_.caches.cores(), team);
    const auto start_of = [&](std::int64_t chunk) {
      return (trips / team * chunk) + std::min(chunk, trips % team);
    };
    const std::int64_t first = (team - cores) / 2;
    for (auto chunk = first; chunk < first + cores; ++chunk)
      run.chunks.emplace_back(start_of(chunk), start_of(chunk + 1));
    run.rounds = start_of(first + 1) - start_of(first);
    return static_cast<double>(trips) / (run.chunks.back().second - run.chunks.front().first);
  }

  void run_loop(Run& run) {
    if (run.stage.innermost && run.rounds < window_work) return run_rounds(run, run.rounds);
    measure(run, 1);
    run_window(run, run.rounds, window_work);
    const std::int64_t first = run.next;
    const std::int64_t length = std::max<std::int64_t>(0, run.rounds - first - (run.stage.reshapes ? 1 : 0));
    const int most = most_windows[std::min<int>(sampled_, most_windows.size() - 1)];
    const auto strata = varies(run) ? std::clamp<std::int64_t>(length / least_stratum_rounds, 1, most) : 1;
    const double worth_sampling =
        std::max(least_sampled_work, flushing_fills * replay_.caches.lines()) / strata;
    for (std::int64_t i = 1; i <= strata; ++i) {
      run_stratum(run, first + (length / strata * i) + (i == strata ? length % strata : 0), worth_sampling);
    }
    skip(run, run.settled);
    run_rounds(run, run.rounds);
  }

  // Whether its rounds differ in a way that counts.
  [[nodiscard]] bool varies(const Run& run) const { return run.stage.reshapes && replay_.caches.weight > 0; }

  void run_stratum(Run& run, std::int64_t end, double worth_sampling) {
    const auto left = [&] { return end - std::max(run.next, run.settled); };
    if (left() * run.work <= worth_sampling) {
      skip(run, run.settled);
      run_window(run, end, 2 * worth_sampling);  // Later rounds may be longer than those seen.
    }
    if (left() > 2 * (window_rounds(run) + 1)) return sample(run, end);
    skip(run, run.settled);
    measure(run, end);
  }

  // Where each round flushes the caches, it does not matter which rounds share a line.
  [[nodiscard]] std::int64_t period(const Run& run) const {
    return run.fills > replay_.caches.lines() ? 1 : run.stage.period;
  }

  [[nodiscard]] std::int64_t window_rounds(const Run& run) const {
    const double periods = std::ceil(window_work / std::max(run.work, least_round_work) / period(run));
    return period(run) * static_cast<std::int64_t>(periods);
  }

  void run_window(Run& run, std::int64_t end, double work) {
    const double limit = replay_.work + work;
    for (std::int64_t rounds = 1; run.next < end && replay_.work < limit; rounds *= 2) {
      measure(run, std::min(end, run.next + std::max(rounds, period(run))));
    }
  }

  void measure(Run& run, std::int64_t end) {
    const double rounds = end - run.next;
    if (rounds <= 0) return;
    const double work = replay_.work;
    run.fills = fills_of([&] { run_rounds(run, end); }) / rounds;
    run.work = (replay_.work - work) / rounds;
  }

  // Counts from zero, since the total may be too large to add one to.
  double fills_of(const auto& action) {
    const double before = std::exchange(replay_.fills, 0);
    action();
    return std::exchange(replay_.fills, replay_.fills + before);
  }

  // A window stands for all rounds up to `end`. It lies in their middle if they differ.
  void sample(Run& run, std::int64_t end) {
    const std::int64_t length = end - std::max(run.next, run.settled);
    const std::int64_t window = replay_.caches.weight > 0 ? window_rounds(run) : 0;
    const int deeper = varies(run) ? 1 : 0;
    const double fills = replay_.fills;
    skip(run, end - window - (deeper * ((length - window) / 2)));
    if (const std::int64_t rounds = std::min(window, window_rounds(run)); rounds > 0) {
      sampled_ += deeper;
      weighted(static_cast<double>(length) / rounds, [&] { measure(run, run.next + rounds); });
      sampled_ -= deeper;
    }
    run.settled = end;
    replay_.fills = fills + (run.fills * length);
  }

  // Skims no more rounds than refill the caches. The last runs in full, to bring back what every round uses.
  void skip(Run& run, std::int64_t end) {
    if (run.next >= end) return;
    if (run.stage.repeats) run.next = end - 1;
    for (int i = run.stage.first_probe; i < run.stage.end_probe; ++i) {
      replay_.probes[i].skim_credits.assign(replay_.caches.cores(), 0);
    }
    weighted(0, [&] {
      skim_until(run, end - 1);
      if (run.stage.innermost || !run.stage.reshapes) return run_rounds(run, end);
      const double fills = run.fills;
      measure(run, end);
      // One round tells its length, but not how often it meets new lines unless it flushes the caches.
      if (run.fills < replay_.caches.lines()) run.fills = fills;
    });
  }

  void skim_until(Run& run, std::int64_t end) {
    const double refill = refill_margin * replay_.caches.lines();
    const double skipped = end - run.next;
    double fills_per_round = run.fills;
    for (std::int64_t rounds = window_rounds(run); run.next < end; rounds *= 2) {
      const double to_refill =
          std::floor(refill / std::max(fills_per_round, least_period_fills / run.stage.period));
      if (to_refill < end - run.next) {
        rounds = static_cast<std::int64_t>(to_refill);
        run.next = end - rounds;
        if (rounds == 0) return;
      }
      skim_allowance_ = refill / std::min(to_refill, skipped);
      const double fills =
          fills_of([&] { run_rounds(run, std::min(end, run.next + rounds), !run.stage.innermost); });
      fills_per_round = std::max(run.fills, fills / rounds);
    }
  }

  void run_rounds(Run& run, std::int64_t end, bool skimming = false) {
    if (run.chunks.empty()) run_iterations(run.stage, run.next, end, skimming);
    const std::int64_t turn = run.stage.innermost ? parallel_batch : 1;
    for (std::int64_t round = run.next; round < end && !run.chunks.empty(); round += turn) {
      for (replay_.core = 0; replay_.core < run.chunks.size(); ++replay_.core) {
        const auto [first, last] = run.chunks[replay_.core];
        run_iterations(run.stage, first + round, std::min(last, first + std::min(end, round + turn)),
                       skimming);
      }
      replay_.core = 0;
    }
    run.next = std::max(run.next, end);
  }

  void run_iterations(const Stage& stage, std::int64_t first, std::int64_t end, bool skimming) {
    if (stage.innermost) return replay_.run_innermost(stage, first, end);
    for (std::int64_t counter = first; counter < end && replay_.work <= max_work; ++counter) {
      replay_.counters[stage.depth] = counter;
      ++replay_.work;
      if (skimming) {
        skim(stage);
      } else {
        run_body(stage);
      }
    }
  }

  // An access that touches many more lines than the caches hold, in rounds that do not refill them, touches
  // much the same lines in each. Some of those rounds are enough.
  void skim(const Stage& stage) {
    for (int index = stage.first_probe; index < stage.end_probe; ++index) {
      CacheProbe& probe = replay_.probes[index];
      const Access& access = *probe.access;
      const bool draws =
          access.scatter && probe.sweep_depth <= stage.depth && stage.depth <= access.scatter->depth;
      if (access.strides[stage.depth] == 0 && !draws) continue;
      double& credit = probe.skim_credits[replay_.core];
      credit += skim_allowance_;
      if (credit <= 0) continue;
      const double work = replay_.work;
      replay_.skim(probe, stage.depth + 1, work + (flushing_fills * replay_.caches.lines()));
      credit -= replay_.work - work;
    }
  }

  [[nodiscard]] Stream stream_for(const CacheProbe& probe) const {
    std::vector<double> trips;
    for (const int index : probe.stages) {
      const Stage& stage = replay_.stages[index];
      trips.push_back(stage.entries > 0 ? stage.iterations / stage.entries : 0);
    }
    const bool innermost = !probe.stages.empty() && replay_.stages[probe.stages.back()].innermost;
    return stream_of(*probe.access, trips, innermost, probe.executions, hierarchy_.line);
  }

  [[nodiscard]] std::vector<Traffic> fetches() const {
    const std::size_t links = hierarchy_.caches.size();
    std::vector<Traffic> traffic(accounts_, Traffic(links));
    for (const CacheProbe& probe : replay_.probes) {
      const Access& access = *probe.access;
      const Stream stream = stream_for(probe);
      for (std::size_t link = 0; link < links; ++link) {
        LinkTraffic& crossing = traffic[access.account][link];
        const Bytes fetched = hierarchy_.line * probe.fetched[link];
        (access.stores ? crossing.allocated : crossing.loaded) += fetched;
        add_stream(stream, fetched, crossing);
        if (access.non_temporal) crossing.streamed += Bytes{probe.executions * access.bytes};
      }
    }
    return traffic;
  }

  void add_evictions(std::vector<Traffic>& traffic) const {
    const std::size_t links = hierarchy_.caches.size();
    for (std::size_t i = 0; i < accounts_ * links; ++i) {
      LinkTraffic& crossing = traffic[i / links][i % links];
      crossing.written_back = hierarchy_.line * std::max(0.0, replay_.caches.written_back[i]);
      crossing.evicted = hierarchy_.line * replay_.caches.evicted[i];
      finish_streams(crossing);
    }
  }

  Replay replay_;
  const Hierarchy& hierarchy_;
  int accounts_;
  Start start_;
  int sampled_ = 0;  // Loops around the present one whose windows stand for iterations of other shapes.
  double skim_allowance_ = 0;  // Touches per access and round.
};

}  // namespace

std::vector<Traffic> simulated_traffic(const Nests& program, const Hierarchy& hierarchy, Start start) {
  return Simulation(program, hierarchy, start).traffic();
}

}  // namespace cyclecast
