#include "validation/probes/trace.hpp"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdlib>

namespace cyclecast::probes {
namespace {

using Fields = std::initializer_list<std::pair<const char*, std::int64_t>>;

// Leaves the object open.
void start_object(std::FILE* file, Fields fields) {
  const char* before = "{";
  for (const auto& [key, value] : fields)
    std::fprintf(file, "%s\"%s\":%" PRId64, std::exchange(before, ","), key, value);
}

// `write` leaves each object open.
template <class Items, class Write>
void write_list(std::FILE* file, const char* key, const Items& items, const Write& write) {
  std::fprintf(file, ",\"%s\":[", key);
  const char* before = "";
  for (const auto& item : items) {
    std::fputs(std::exchange(before, ","), file);
    write(item);
    std::fputs("}", file);
  }
  std::fputs("]", file);
}

void write_variant(std::FILE* file, const Variant& variant) {
  const Totals& totals = variant.totals;
  start_object(file, {{"calls", variant.calls},
                      {"began", variant.began},
                      {"operations", totals.operations},
                      {"allocations", totals.allocations},
                      {"allocated_bytes", totals.allocated_bytes},
                      {"temporaries", totals.most_held - std::max<std::int64_t>(0, totals.held)},
                      {"page_faults", totals.page_faults}});
  write_list(file, "readings", variant.readings, [&](const Readings& readings) {
    const double mean = readings.sum / static_cast<double>(variant.calls);
    start_object(file, {{"first", readings.first},
                        {"second", readings.second},
                        {"changes", readings.changes},
                        {"returns", readings.returns},
                        {"mean", readings.changes == 0 ? readings.first : std::llround(mean)}});
  });
  write_list(file, "tallies", totals.tallies, [&](const Tally& tally) {
    start_object(file, {{"site", tally.site},
                        {"events", tally.events},
                        {"sum", tally.sum},
                        {"mispredicted", tally.mispredicted},
                        {"lowest", tally.highest == 0 ? 0 : tally.lowest},
                        {"highest", tally.highest}});
  });
}

void write_node(std::FILE* file, const Node& node) {
  start_object(file, {{"site", node.site},
                      {"calls", node.calls},
                      {"began", node.began},
                      {"wrapped_calls", node.wrapped_calls},
                      {"nanoseconds", node.nanoseconds},
                      {"sent_bytes", node.sent_bytes}});
  write_list(file, "variants", node.variants.all(), [&](const Variant& each) { write_variant(file, each); });
  List<const Node*> own;
  for (const auto& [site, child] : node.children) {
    if (child->parent == &node) own.push_back(child);
  }
  write_list(file, "children", own, [&](const Node* child) { write_node(file, *child); });
}

// From the launchers of Open MPI, and of MPICH and its kin; -1 without one.
std::int64_t rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (const char* value = std::getenv(name)) return std::strtoll(value, nullptr, 10);
  }
  return -1;
}

}  // namespace

void write_trace(std::FILE* file, const Process& process, const Node& root) {
  start_object(file,
               {{"rank", rank()}, {"threads", process.threads}, {"stray_threads", process.stray_threads}});
  write_list(file, "units", process.units,
             [&](const Unit& unit) { std::fprintf(file, "{\"note\":%s", unit.note); });
  std::fputs(",\"root\":", file);
  write_node(file, root);
  std::fputs("}}\n", file);
}

}  // namespace cyclecast::probes
