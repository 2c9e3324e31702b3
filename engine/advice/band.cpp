#include "engine/advice/band.hpp"

#include <ranges>

#include "engine/advice/dependence.hpp"
#include "engine/advice/scalars.hpp"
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

// What only the innermost loop carries starts anew in each row, so rows can keep a copy each.
std::optional<std::string> why_forbidden(const AdviceSubject& subject, const Band& band,
                                         std::span<const Site> all) {
  const int innermost = std::ssize(band.nest) - 1;
  for (int depth = band.depth; depth < innermost; ++depth) {
    if (auto reason = why_in_order(subject, band.loop, depth)) return reason;
  }
  if (auto reason = why_open_ended(subject, band.loop, innermost)) return reason;
  auto array = array_against_reordering(band.sites, band.depth);
  if (!array) array = array_against_parting(band, all, subject.site(band.loop).account);
  if (!array) return std::nullopt;
  return fmt::format("That may change the order in which {} is written and read.",
                     subject.array_name(*array));
}

std::optional<Band> band_round(const AdviceSubject& subject, int loop, int levels) {
  const NestedLoops* source = subject.source_of(loop);
  if (source == nullptr || subject.plan.loops[loop].core->reshaping == Reshaping::interchanged)
    return std::nullopt;
  const int account = subject.site(loop).account;
  Band band{.loop = loop, .nest = subject.nest(loop)};
  band.depth = std::ssize(band.nest) - levels;
  if (band.depth < 0 || !moves_anything(band.nest[band.depth]->body, band.depth)) return std::nullopt;
  const auto is_fixed = [&](const Loop* each) { return each->trips.counters() >> band.depth == 0; };
  if (!std::ranges::all_of(band.nest, is_fixed)) return std::nullopt;

  const std::vector<Site> all = subject.sites_inside(loop, band.depth);
  std::ranges::copy_if(all, std::back_inserter(band.sites),
                       [&](const Site& site) { return site.access->account == account; });
  band.alone = *band.nest[band.depth];
  remove_accesses(band.alone.body, [&](const Access& access) { return access.account != account; });
  band.forbidding = why_forbidden(subject, band, all);
  return band;
}

}  // namespace

std::vector<Band> bands_round(const AdviceSubject& subject, const Spot& spot, int levels) {
  std::vector<Band> bands;
  for (const int loop : spot | std::views::reverse) {
    if (auto band = band_round(subject, loop, levels)) bands.push_back(std::move(*band));
  }
  return bands;
}

void replace_band(const AdviceSubject& subject, const Band& band, Loop replacement, Plan& copy) {
  const auto around = std::span(band.nest).first(band.depth);
  std::vector<Statement>& body = subject.body_in(copy, around);
  const auto place = body.begin() + place_of(band.nest[band.depth], body_of(subject.nests(), around));
  auto& rest = std::get<Loop>(*place).body;
  remove_accesses(rest,
                  [&](const Access& access) { return access.account == subject.site(band.loop).account; });
  body.insert(rest.empty() ? body.erase(place) : place + 1, std::move(replacement));
}

const Band& deciding_band(std::span<const Band> bands) {
  return *std::ranges::max_element(bands, {}, [](const Band& band) { return band.forbidding.has_value(); });
}

std::string reason_for(const AdviceSubject& subject, const Band& band, const std::string& effect) {
  return band.forbidding.value_or(effect + side_effects_of_reordering(subject, band.loop, band.depth));
}

}  // namespace cyclecast
