#include "validation/recording/traces.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::recording {
namespace {

std::map<int, Json> traces_by_rank(const std::filesystem::path& folder, const std::string& program) {
  std::map<int, Json> traces;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    Json trace = Json::parse(std::ifstream(entry.path()), nullptr, false);
    if (trace.is_discarded()) {
      throw InputError(program +
                       ": a wrapped process crashed, or ended by _exit or exec; it must return from "
                       "main or call exit");
    }
    const int rank = trace.at("rank");
    if (!traces.emplace(rank, std::move(trace)).second)
      throw InputError(program + ": it ran several wrapped programs; record one at a time");
  }
  if (traces.empty()) {
    throw InputError(program +
                     ": it ran no wrapped code; build it from clean, as in make CC=\"cyclecast wrap gcc\"");
  }
  return traces;
}

double operations_under(const Json& node) {
  double sum = 0;
  for (const Json& variant : node.at("variants")) sum += variant.at("operations").get<double>();
  for (const Json& child : node.at("children")) sum += operations_under(child);
  return sum;
}

}  // namespace

bool is_mpi(const std::string& symbol) { return lower_case(symbol).starts_with("mpi_"); }

// The others wait for the busiest rank. Among equals the first is taken, so that runs can be compared.
Trace::Trace(const std::filesystem::path& folder, const std::string& program) {
  constexpr double clearly_busier = 1.1;
  auto traces = traces_by_rank(folder, program);
  ranks_ = static_cast<int>(traces.size());
  Json* busiest = &traces.begin()->second;
  for (auto& [rank, trace] : traces) {
    if (operations_under(trace.at("root")) > clearly_busier * operations_under(busiest->at("root")))
      busiest = &trace;
  }
  process_ = std::move(*busiest);
  for (const Json& unit : process_.at("units")) {
    for (const Json& site : unit.at("note").at("sites")) sites_.emplace_back(&site, &unit.at("note"));
  }
}

bool Trace::counts_loop_at(const std::string& place) const {
  return std::ranges::any_of(sites_, [&](const auto& site) {
    return site.first->contains("loop") && site.first->at("place") == place;
  });
}

}  // namespace cyclecast::recording
