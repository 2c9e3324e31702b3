// Cache blocking: cut some loops of a band into blocks, and run the loops over blocks outside it.
#include <cmath>

#include "engine/advice/band.hpp"
#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

// All judgements.
constexpr std::int64_t smallest_block = 8;  // A cache line of doubles.
constexpr double largest_block = 0.7;       // Of the loop: more hardly cuts it.
constexpr double same_merit = 1.03;         // Gains this close are equal, and the simpler change wins.
constexpr double clearly_less = 0.85;       // Of a link's traffic.

struct Blocking {
  std::vector<int> cut;  // Levels of the band, counted from its outermost loop.
  std::int64_t size = 0;
  ChangeTrial trial;
};

// The new loops over blocks take the depths from the band's on.
void shift_inwards(Loop& loop, const Band& band, const Blocking& blocking, int level) {
  const int added = blocking.cut.size();
  if (const auto cut = std::ranges::find(blocking.cut, level); cut != blocking.cut.end()) {
    const Expression block = Expression::counter(band.depth + (cut - blocking.cut.begin()));
    loop.trips = minimum(blocking.size, loop.trips - block * blocking.size);
    loop.parallel = false;
  }
  for (Statement& statement : loop.body) {
    if (auto* inner = std::get_if<Loop>(&statement)) {
      shift_inwards(*inner, band, blocking, level + 1);
      continue;
    }
    Access& access = std::get<Access>(statement);
    const auto before = access.strides;
    std::shift_right(access.strides.begin() + band.depth, access.strides.end(), added);
    for (int i = 0; i < added; ++i) {
      access.strides[band.depth + i] = before[band.depth + blocking.cut[i]] * blocking.size;
    }
    if (access.scatter && access.scatter->depth >= band.depth) access.scatter->depth += added;
  }
}

void block(const AdviceSubject& subject, const Band& band, const Blocking& blocking, Plan& plan) {
  Loop nest = band.alone;
  shift_inwards(nest, band, blocking, 0);
  LoopWork& work = plan.loops[band.loop].core->work;
  const auto trips = usual_trips(band.nest);
  double entries = 1;  // Of the band's outermost loop, for each before.
  for (auto level = blocking.cut.rbegin(); level != blocking.cut.rend(); ++level) {
    const Loop& whole = *band.nest[band.depth + *level];
    const double blocks = std::ceil(1.0 * trips[band.depth + *level] / blocking.size);
    nest = {(whole.trips + (blocking.size - 1)) / blocking.size, 1, whole.parallel, {std::move(nest)}};
    entries *= blocks;
    if (whole.parallel) work.parallel_trips = blocks;
    if (&whole != band.nest.back()) continue;
    work.row = work.row / blocks;
    work.start_up *= blocks;
  }
  if (band.alone.parallel && blocking.cut.front() != 0)
    work.barriers += (entries - 1) * (work.forks + work.barriers);
  replace_band(subject, band, std::move(nest), plan);
}

// Any one of the inner loops, all of them, or the whole band.
std::vector<std::vector<int>> cuts_of(int levels) {
  if (levels == 2) return {{1}, {0, 1}};
  return {{1}, {2}, {1, 2}, {0, 1, 2}};
}

// Of the sizes that gain most, the one that is farthest from those that gain less.
std::optional<Blocking> best_size(const AdviceSubject& subject, const Spot& spot, std::span<const Band> bands,
                                  const std::vector<int>& cut) {
  const auto gets_too_deep = [&](const Band& band) { return band.nest.size() + cut.size() > max_nest_depth; };
  if (std::ranges::any_of(bands, gets_too_deep)) return std::nullopt;
  const auto trips = usual_trips(bands.front().nest);
  std::int64_t shortest = INT64_MAX;
  for (const int level : cut) shortest = std::min(shortest, trips[bands.front().depth + level]);
  const auto& caches = subject.baseline.machine.caches;
  const double largest =
      std::min(largest_block * shortest, std::pow(caches.back().size.value, 1.0 / cut.size()));
  std::vector<Blocking> tried;
  double best = 0;
  for (std::int64_t size = smallest_block; size <= largest; size *= 2) {
    Blocking& blocking = tried.emplace_back(cut, size);
    Plan changed = subject.plan;
    for (const Band& band : bands) block(subject, band, blocking, changed);
    blocking.trial = subject.trial(changed, spot);
    best = std::max(best, blocking.trial.merit());
  }
  std::erase_if(tried, [&](const Blocking& each) { return each.trial.merit() * same_merit < best; });
  if (tried.empty()) return std::nullopt;
  return std::move(tried[(tried.size() - 1) / 2]);
}

// The innermost cache that misses clearly less.
std::string effect_of(const AdviceSubject& subject, int loop, const ChangeTrial& trial) {
  const Baseline& baseline = subject.baseline;
  const bool by_team = trial.kernel_gain.one_core < worthwhile_gain;
  const auto side = by_team ? &ByTeam<Prediction>::team : &ByTeam<Prediction>::one_core;
  const auto& before = (baseline.predictions.*side).loops[subject.first_loop + loop].result->links;
  const auto& after = (trial.predictions.*side).loops[loop].result->links;
  const auto moved = [](const LinkUse& use) { return (use.in + use.out).value; };
  std::size_t link = 0;
  while (link + 1 < before.size() && moved(after[link]) > clearly_less * moved(before[link])) ++link;
  return fmt::format(
      "A block's data stay in {}, so {} carries {:.3g} bytes per iteration instead of {:.3g}{}.",
      baseline.machine.level_name(link), before[link].link, moved(after[link]), moved(before[link]),
      by_team ? " when all cores run" : "");
}

Proposal described(const AdviceSubject& subject, const Band& band, const Blocking& blocking) {
  const auto line_at = [&](int level) { return subject.position_of(band.loop, band.depth + level).line; };
  std::vector<std::string> lines;
  for (const int level : blocking.cut) add_once(lines, std::to_string(line_at(level)));
  const std::string action = fmt::format(
      "Cut the {} on line{} {} into blocks of {} iterations, and loop over the blocks outside the loop on "
      "line {}.",
      blocking.cut.size() == 1 ? "loop" : "loops", lines.size() > 1 ? "s" : "", joined(lines, ", "),
      blocking.size, line_at(0));
  const std::string reason = reason_for(subject, band, effect_of(subject, band.loop, blocking.trial));
  return subject.proposal(band.loop, action, reason, band.depth + blocking.cut.front());
}

bool misses_reuse(const AdviceSubject& subject, int loop) {
  const auto outgrows_l1 = [&](const DataReuse& reuse) {
    return reuse.depth >= 0 && reuse.needed > subject.baseline.machine.caches.front().size / 2;
  };
  return std::ranges::any_of(subject.baseline.explanation.loops[subject.first_loop + loop].reuses,
                             outgrows_l1) ||
         subject.predicted(loop).result->traffic.front().strided.value > 0;
}

void propose_blocking(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  if (!subject.could_matter(spot) ||
      std::ranges::none_of(spot, [&](int loop) { return misses_reuse(subject, loop); }))
    return;
  std::optional<std::pair<Proposal, ChangeTrial>> best;
  for (int levels = 2; levels <= max_band_levels; ++levels) {
    const auto bands = bands_round(subject, spot, levels);
    if (bands.empty()) break;
    const Band& band = deciding_band(bands);
    if (band.forbidding && (best || !findings.obstacles.empty())) break;
    for (const auto& cut : cuts_of(levels)) {
      const auto blocking = best_size(subject, spot, bands, cut);
      if (!blocking || !blocking->trial.worthwhile) continue;
      if (band.forbidding) {
        findings.obstacles.push_back(described(subject, band, *blocking));
        break;
      }
      if (!best || blocking->trial.merit() > same_merit * best->second.merit()) {
        best = {described(subject, band, *blocking), blocking->trial};
      }
    }
  }
  if (best) findings.add(best->first, best->second);
}

}  // namespace

const AdviceKind kinds::blocking{"blocking", propose_blocking};

}  // namespace cyclecast
