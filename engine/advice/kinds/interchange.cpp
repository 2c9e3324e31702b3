// Loop interchange: run innermost the loop along which most accesses are contiguous.
#include "engine/advice/band.hpp"
#include "engine/advice/dependence.hpp"
#include "engine/advice/ideal_loop.hpp"
#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

int strided_accesses(const Band& band, int depth) {
  return std::ranges::count_if(band.sites,
                               [&](const Site& site) { return skips_elements(*site.access, depth); });
}

// What stood between the loops and moves with the outer one now runs in the innermost: a sum that was kept in
// a register is read and written there.
Loop with_outermost_inside(const Band& band) {
  Loop nest{band.alone.trips, band.alone.share};
  for (const Site& site : band.sites) {
    Access access = *site.access;
    auto* const first = access.strides.begin() + band.depth;
    std::rotate(first, first + 1, access.strides.begin() + band.nest.size());
    if (access.scatter && access.scatter->depth >= band.depth)
      access.scatter->depth = std::ssize(band.nest) - 1;
    const auto add = [&](bool stores) {
      const bool known = std::ranges::any_of(nest.body, [&](const Statement& statement) {
        const Access& other = std::get<Access>(statement);
        return other.array == access.array && other.offset == access.offset &&
               other.strides == access.strides && other.stores == stores;
      });
      access.stores = stores;
      if (!known) nest.body.emplace_back(access);
    };
    if (site.access->stores && site.depth() < band.nest.size()) add(false);
    add(site.access->stores);
  }
  for (int depth = std::ssize(band.nest) - 1; depth > band.depth; --depth) {
    const Loop& shell = *band.nest[depth];
    nest = {shell.trips,
            shell.share,
            shell.parallel || (depth == band.depth + 1 && band.alone.parallel),
            {std::move(nest)}};
  }
  return nest;
}

// The new innermost loop is vector code unless it calls, gathers, skips elements or carries a dependence.
void change_work(const AdviceSubject& subject, const Band& band, const Loop& nest, LoopWork& work) {
  const CoreWork& planned = subject.core(band.loop);
  const auto trips = usual_trips(band.nest);
  work.start_up *= 1.0 * trips.back() / trips[band.depth];
  work.row = {1.0 * trips[band.depth]};
  if (band.alone.parallel) work.parallel_trips = trips[band.depth + 1];
  const std::vector<Statement> statements{nest};
  const auto sites = sites_in(statements, {band.nest.begin(), band.nest.begin() + band.depth});
  const int innermost = std::ssize(band.nest) - 1;
  OperationMix mix = mix_of(planned, true);
  mix.loads = mix.stores = 0;
  for (const Site& site : sites) {
    if (site.access->scatter || skips_elements(*site.access, innermost)) return;
    if (site.access->strides[innermost] != 0) ++(site.access->stores ? mix.stores : mix.loads);
  }
  if (calls_functions(planned) || array_carried_by(sites, innermost)) return;
  // The rest of strided code is mostly the arithmetic of its addresses, and packing.
  if (planned.steady->code->loops[planned.steady->loop].blocks.size() == 1) mix.others = 0;
  vectorise(work, mix, subject.baseline.machine);
  work.split_loads = work.split_stores = 0;
}

Proposal described_interchange(const AdviceSubject& subject, const Band& band) {
  std::vector<std::string> arrays;
  for (const Site& site : band.sites) {
    if (skips_elements(*site.access, band.nest.size() - 1) && !skips_elements(*site.access, band.depth)) {
      add_once(arrays, subject.array_name(site.access->array));
    }
  }
  const std::string action =
      fmt::format("Move the loop on line {} inside the loop on line {}.",
                  subject.position_of(band.loop, band.depth).line, subject.position_of(band.loop).line);
  const std::string effect = fmt::format(
      "The innermost loop then walks through {} element by element, and uses each cache line whole.",
      joined(arrays, " and "));
  return subject.proposal(band.loop, action, reason_for(subject, band, effect), band.depth);
}

void propose_interchange(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  if (!subject.could_matter(spot)) return;
  for (int levels = 2; levels <= max_band_levels; ++levels) {
    const auto bands = bands_round(subject, spot, levels);
    const auto has_code = [&](const Band& band) { return subject.core(band.loop).steady.has_value(); };
    if (bands.empty() || !std::ranges::all_of(bands, has_code)) return;
    const Band& any = bands.front();
    if (strided_accesses(any, any.depth) >= strided_accesses(any, any.nest.size() - 1)) continue;
    Plan changed = subject.plan;
    for (const Band& band : bands) {
      Loop nest = with_outermost_inside(band);
      change_work(subject, band, nest, changed.loops[band.loop].core->work);
      replace_band(subject, band, std::move(nest), changed);
    }
    const ChangeTrial trial = subject.trial(changed, spot);
    if (!trial.worthwhile) continue;
    const Band& band = deciding_band(bands);
    if (band.forbidding) return findings.obstacles.push_back(described_interchange(subject, band));
    findings.add(described_interchange(subject, band), trial);
    return;
  }
}

}  // namespace

const AdviceKind kinds::interchange{"interchange", propose_interchange};

}  // namespace cyclecast
