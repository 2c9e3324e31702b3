#include "engine/report/slowdown_causes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr double telling_growth = 1.02;

// Older releases saved fewer fields, and some are null.
double number_at(const Json& json, const std::string& path) {
  const Json::json_pointer pointer(path);
  return json.contains(pointer) && json.at(pointer).is_number() ? json.at(pointer).get<double>() : 0;
}

double time_of_loop(const Json& loop) {
  return number_at(loop, "/seconds") > 0 ? number_at(loop, "/seconds") : number_at(loop, "/cycles_per_cl");
}

// By cache: the bytes an iteration that reuses save there.
std::map<std::string, double> saved_by_reuse(const Json& loop, bool within_nest) {
  std::map<std::string, double> saved;
  for (const Json& reuse : loop.value("layer_conditions", Json::array())) {
    if (reuse.at("line").is_null() == within_nest) continue;
    for (const Json& cache : reuse.at("caches"))
      saved[cache.at("cache")] += cache.at("holds").get<bool>() ? number_at(reuse, "/bytes_saved") : 0;
  }
  return saved;
}

void add_traffic_causes(std::vector<std::string>& causes, const Json& before, const Json& after) {
  const Json old_links = before.value("traffic", Json::array()),
             links = after.value("traffic", Json::array());
  const auto bytes = [](const Json& link) {
    return number_at(link, "/bytes_in") + number_at(link, "/bytes_out");
  };
  for (std::size_t index = 0; index < std::min(links.size(), old_links.size()); ++index) {
    if (bytes(links[index]) <= telling_growth * bytes(old_links[index]) + 0.01) continue;
    const std::string link = links[index].at("link"), cache = link.substr(0, link.find('-'));
    const auto lost = [&](bool within_nest) {
      return saved_by_reuse(before, within_nest)[cache] >
             telling_growth * saved_by_reuse(after, within_nest)[cache] + 0.01;
    };
    const std::string why = lost(true)    ? "lost a layer condition in " + cache + ", and "
                            : lost(false) ? "no longer finds its data in " + cache + ", and "
                                          : "";
    causes.push_back(fmt::format("{}moves {:.3g} bytes an iteration over {}, from {:.3g}", why,
                                 bytes(links[index]), link, bytes(old_links[index])));
  }
}

std::vector<std::string> causes_in_loop(const Json& before, const Json& after) {
  std::vector<std::string> causes;
  const auto pair = [&](const std::string& path) {
    return std::pair(number_at(before, path), number_at(after, path));
  };
  const auto [old_trip, trip] = pair("/iterations_per_trip");
  const auto [old_core, core] = pair("/ecm/L1");
  const auto [old_bits, bits] = pair("/vector_bits");
  const bool is_slower = trip > 0 && core > telling_growth * old_core;
  if (is_slower && trip >= old_trip && bits < old_bits) {
    causes.push_back(bits == 0 ? "lost its vectorisation"
                               : fmt::format("has vectors of {:g} bits, from {:g}", bits, old_bits));
  } else if (is_slower && trip < old_trip) {
    const bool is_scalar = bits == 0 && (old_bits > 0 || !before.contains("vector_bits"));
    causes.push_back(fmt::format("{}: a trip does {:g} of its iterations, from {:g}",
                                 is_scalar ? "lost its vectorisation" : "is less vectorised or unrolled",
                                 trip, old_trip));
  }
  if (const auto [old_count, count] = pair("/iterations"); count > telling_growth * old_count)
    causes.push_back(fmt::format("makes {:.0f} iterations, from {:.0f}", count, old_count));
  if (const auto [old_flops, flops] = pair("/flops_per_iteration"); flops > telling_growth * old_flops)
    causes.push_back(fmt::format("does {:.3g} flops an iteration, from {:.3g}", flops, old_flops));
  if (core > telling_growth * old_core) {
    const std::string limiter = after.value("core", Json::object()).value("limiter", "");
    causes.push_back(fmt::format("takes {:.3g} cy/CL in the core, from {:.3g}{}", core, old_core,
                                 limiter.empty() ? "" : ", set by " + limiter));
  }
  add_traffic_causes(causes, before, after);
  if (before.value("parallel", false) && !after.value("parallel", false))
    causes.emplace_back("no longer runs in parallel");
  if (const auto [old_waits, waits] = pair("/synchronisation"); waits > telling_growth * old_waits)
    causes.emplace_back("waits longer for its team");
  if (causes.empty())
    causes.push_back(fmt::format("takes {:.3g} cy/CL, from {:.3g}", pair("/cycles_per_cl").second,
                                 pair("/cycles_per_cl").first));
  return causes;
}

}  // namespace

std::vector<std::string> slowdown_causes(const std::vector<Json>& before, const std::vector<Json>& after) {
  std::vector<std::string> causes;
  const auto explain_loop = [&](const Json& old, const Json& loop) {
    if (time_of_loop(loop) <= time_of_loop(old) * (1 + 1e-9)) return;
    for (const std::string& cause : causes_in_loop(old, loop))
      add_once(causes, fmt::format("the loop on line {} {}", loop.at("line").get<int>(), cause));
  };
  // Lines move, so loops are matched by their order.
  if (before.size() == after.size()) {
    for (std::size_t index = 0; index < after.size(); ++index) explain_loop(before[index], after[index]);
  } else {
    causes.push_back(fmt::format("its number of loops went from {} to {}", before.size(), after.size()));
    if (!before.empty() && !after.empty())
      explain_loop(std::ranges::max(before, {}, time_of_loop), std::ranges::max(after, {}, time_of_loop));
  }
  return causes;
}

}  // namespace cyclecast
