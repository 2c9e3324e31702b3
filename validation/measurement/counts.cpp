#include "validation/measurement/counts.hpp"

#include <algorithm>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

using Recipe = std::vector<std::pair<std::string, double>>;  // Events and their weights.
using Recipes = std::vector<Recipe>;

// Intel counts instructions by width, and an FMA as two.
Recipe intel_flops(bool with_512_bits) {
  const std::string event = "FP_ARITH_INST_RETIRED:";
  Recipe recipe{{event + "SCALAR_DOUBLE", 1}, {event + "SCALAR_SINGLE", 1}};
  for (int bits = 128; bits <= (with_512_bits ? 512 : 256); bits *= 2) {
    recipe.emplace_back(event + std::to_string(bits) + "B_PACKED_DOUBLE", bits / 64);
    recipe.emplace_back(event + std::to_string(bits) + "B_PACKED_SINGLE", bits / 32);
  }
  return recipe;
}

struct Cookbook {
  Recipes cycles{{{"PAPI_TOT_CYC", 1}}};
  Recipes flops{intel_flops(true),
                intel_flops(false),
                {{"RETIRED_SSE_AVX_FLOPS:ANY", 1}},
                {{"PAPI_DP_OPS", 1}, {"PAPI_SP_OPS", 1}},
                {{"PAPI_FP_OPS", 1}}};
  Recipes loads{{{"PAPI_LD_INS", 1}}, {{"LS_DISPATCH:LD_DISPATCH", 1}}};
  Recipes stores{{{"PAPI_SR_INS", 1}}, {{"LS_DISPATCH:STORE_DISPATCH", 1}}};
  // Lines that fill each cache. The presets come last: on many cores they leave out what is prefetched.
  std::vector<Recipes> fills{
      {{{"L1D:REPLACEMENT", 1}}, {{"L1D_CACHE_REFILL", 1}}, {{"PAPI_L1_DCM", 1}}},
      {{{"L2_LINES_IN:ALL",
         1}},  // The A64FX counts a line again when a demand meets its prefetch (Fujitsu's PMU errata).
       {{"L2D_CACHE_REFILL", 1}, {"L2D_SWAP_DM", -1}, {"L2D_CACHE_MIBMCH_PRF", -1}},
       {{"L2D_CACHE_REFILL", 1}},
       {{"PAPI_L2_DCM", 1}}},
      {{{"PAPI_L3_TCM", 1}}}};
};

const Recipe* first_complete(const Recipes& recipes, const std::function<bool(const std::string&)>& has) {
  const auto found = std::ranges::find_if(recipes, [&](const Recipe& recipe) {
    return std::ranges::all_of(recipe, [&](const auto& part) { return has(part.first); });
  });
  return found == recipes.end() ? nullptr : &*found;
}

template <class Figure>
std::optional<Figure> weighted_sum(const Recipes& recipes, const EventCounts& events, Figure unit) {
  const Recipe* const recipe =
      first_complete(recipes, [&](const std::string& event) { return events.contains(event); });
  if (recipe == nullptr) return std::nullopt;
  double sum = 0;
  for (const auto& [event, weight] : *recipe) sum += weight * events.at(event);
  return unit * sum;
}

}  // namespace

std::vector<std::string> events_to_count(const std::function<bool(const std::string&)>& is_offered) {
  const Cookbook book;
  std::vector<Recipes> figures{book.cycles, book.flops, book.loads, book.stores};
  figures.insert(figures.end(), book.fills.begin(), book.fills.end());
  std::vector<std::string> events;
  for (const Recipes& recipes : figures) {
    const Recipe* const recipe = first_complete(recipes, is_offered);
    if (recipe == nullptr) continue;
    for (const auto& [event, weight] : *recipe) add_once(events, event);
  }
  return events;
}

Counts counts_from(const EventCounts& events, Bytes line, std::size_t links) {
  const Cookbook book;
  Counts counts{weighted_sum(book.cycles, events, Cycles{1}), weighted_sum(book.flops, events, Flops{1}),
                weighted_sum(book.loads, events, 1.0), weighted_sum(book.stores, events, 1.0)};
  counts.bytes_in.resize(links);
  for (std::size_t link = 0; link < std::min(links, book.fills.size()); ++link) {
    counts.bytes_in[link] = weighted_sum(book.fills[link], events, line);
  }
  return counts;
}

}  // namespace cyclecast
