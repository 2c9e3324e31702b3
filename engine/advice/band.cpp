#include "engine/advice/band.hpp"

#include <algorithm>
#include <ranges>

#include "engine/advice/dependence.hpp"
#include "engine/cache/outline.hpp"

namespace cyclecast {
namespace {

// Setting the band apart runs the other statements of its loops before or after all of it.
std::optional<int> array_against_parting(const Band& band, std::span<const Site> all, int account) {
  for (const Site& other : all) {
    const int shared = std::ranges::mismatch(other.loops, band.nest).in1 - other.loops.begin();
    if (other.access->account == account || shared <= band.depth) continue;
    for (const Site& own : band.sites) {
      const auto distances = dependence(own, other, std::min(shared, own.depth()));
      if (!distances || carried_outside(*distances, band.depth)) continue;
      const auto inside = std::span(*distances).subspan(band.depth);
      if (std::ranges::any_of(inside, [](const auto& each) { return each != 0; })) return own.access->array;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Band> Band::round(const AdviceSubject& subject, int loop, int levels) {
  const PlannedLoop& planned = subject.plan.loops[loop];
  const CompiledCall* source = subject.source_of(loop);
  if (source == nullptr ||
      source->compiled->matches[planned.source_loop].reshaping == Reshaping::interchanged)
    return std::nullopt;
  const auto all = sites_in(subject.program().body);
  Band band;
  band.loop = loop;
  band.nest = nest_of(all, planned.account);
  band.depth = std::ssize(band.nest) - levels;
  if (band.depth < 0 || !moves_anything(band.nest[band.depth]->body, band.depth)) return std::nullopt;
  const auto is_fixed = [&](const Loop* each) { return each->trips.counters() >> band.depth == 0; };
  if (!std::ranges::all_of(band.nest, is_fixed)) return std::nullopt;

  std::ranges::copy_if(all, std::back_inserter(band.sites), [&](const Site& site) {
    return site.access->account == planned.account && site.depth() > band.depth;
  });
  band.alone = *band.nest[band.depth];
  remove_accesses(band.alone.body, [&](const Access& access) { return access.account != planned.account; });
  band.forbidding = array_against_reordering(band.sites, band.depth);
  if (!band.forbidding) band.forbidding = array_against_parting(band, all, planned.account);
  for (int depth = 0; depth <= band.depth; ++depth) {
    const auto& body = depth == 0 ? subject.program().body : band.nest[depth - 1]->body;
    const auto is_it = [&](const Statement& each) { return std::get_if<Loop>(&each) == band.nest[depth]; };
    band.place_.push_back(std::ranges::find_if(body, is_it) - body.begin());
  }
  return band;
}

void Band::replace(Plan& plan, Loop replacement) const {
  std::vector<Statement>* body = &program_in(plan).body;
  for (int outer = 0; outer < depth; ++outer) body = &std::get<Loop>((*body)[place_[outer]]).body;
  const auto place = body->begin() + place_.back();
  auto& rest = std::get<Loop>(*place).body;
  remove_accesses(rest, [&](const Access& access) { return access.account == plan.loops[loop].account; });
  body->insert(rest.empty() ? body->erase(place) : place + 1, std::move(replacement));
}

std::vector<Band> bands_round(const AdviceSubject& subject, const Spot& spot, int levels) {
  std::vector<Band> bands;
  for (const int loop : spot | std::views::reverse) {
    auto band = Band::round(subject, loop, levels);
    if (!band) return {};
    bands.push_back(std::move(*band));
  }
  return bands;
}

}  // namespace cyclecast
