#include "validation/recording/unfolding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/frontend/source/own_code.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::recording {
namespace {

// What a node inherits from those above it.
struct Surroundings {
  std::string key;
  const Json* function = nullptr;  // The nearest, whose tallies hold the loops' trips.
  std::string function_key, caller;
  int loop = -1;
  double copies = 1;  // All threads' calls for each that the first thread made.
  bool divided = false;
  bool forked = false;  // Since `function`, so that its tallies are those of the whole team.
};

class Unfolder {
 public:
  explicit Unfolder(const Trace& trace) : trace_(trace), threads_(trace.process().at("threads")) {}

  Unfolded run() {
    const Json& root = trace_.process().at("root");
    visit_children(root, {.function = &root});
    std::ranges::stable_sort(result_.events, {}, &Event::began);
    if (trace_.process().at("stray_threads") != 0)
      result_.unobserved.push_back(
          {"a thread", "OpenMP did not start it, and only its threads are recorded"});
    check_work_outside_functions(root);
    for (const Json& unit : trace_.process().at("units")) {
      const Json& note = unit.at("note");
      if (note.contains("link")) {
        note.at("link").get_to(result_.link);
      } else {
        unit_of(note);
      }
    }
    return std::move(result_);
  }

 private:
  // Nodes are named by their places and not by their sites' numbers, which other macros would change.
  void visit_children(const Json& node, const Surroundings& around) {
    std::map<std::string, int> namesakes;
    for (const Json& child : node.at("children")) {
      const Json& site = trace_.site_of(child);
      const std::string name = site.value("function", "") + site.value("call", "") + site.value("place", "");
      Surroundings inside = around;
      inside.key = key_for(fmt::format("{} {} {}", around.key, name, namesakes[name]++));
      if (site.contains("function")) {
        visit_function(child, inside);
      } else {
        visit_call(child, inside);
      }
    }
  }

  void visit_function(const Json& node, Surroundings around) {
    int number = 0;
    for (const Json& variant : node.at("variants")) {
      Event& event = result_.events.emplace_back(Event{observed_call(trace_, node, variant), around.key,
                                                       variant.at("calls").get<double>() * around.copies,
                                                       variant.at("began"), around.loop});
      Row& row = event.call.row;
      row.key = std::to_string(number++);
      row.caller = around.caller;
      row.unit = unit_of(trace_.note_of(node));
      row.divided = around.divided;
    }
    around.function = &node;
    around.function_key = around.key;
    around.caller = trace_.site_of(node).at("name");
    around.forked = false;
    check_calls_of_other_threads(node, around.caller);
    visit_children(node, around);
  }

  void visit_call(const Json& node, Surroundings around) {
    const Json& site = trace_.site_of(node);
    const Json& loops = site.at("loops");
    // The site lists its loops by their numbers in the unit, innermost first.
    const int first_site =
        node.at("site").get<int>() - static_cast<int>(&site - &trace_.note_of(node).at("sites")[0]);
    for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop)
      around.loop = loop_at(first_site + loop->get<int>(), around);
    if (site.at("relays")) return visit_children(node, around);

    const double calls = node.at("calls"), outside = calls - node.at("wrapped_calls").get<double>();
    if (site.at("forks")) {
      around.forked = true;
    } else if (node.at("nanoseconds") != 0 || (outside > 0 && node.at("children").empty())) {
      add_library_call(node, outside, around);
    }
    // What every member of a team calls alike is one call, as it is in the serial code.
    const double by_others = tallied(*around.function, node.at("site"), "events");
    around.divided |= site.at("divided").get<bool>();
    if (site.at("divided") || by_others != calls * (threads_ - 1)) around.copies *= 1 + by_others / calls;
    visit_children(node, around);
  }

  void add_library_call(const Json& node, double calls, const Surroundings& around) {
    const std::string symbol = trace_.site_of(node).at("call");
    Row row{.kind = is_mpi(symbol) ? Row::Kind::mpi : Row::Kind::library,
            .name = symbol.empty() ? "a function pointer" : symbol,
            .caller = around.caller,
            .figures = {{"calls", calls}, {"nanoseconds", node.at("nanoseconds")}}};
    if (node.at("sent_bytes") != 0) row.figures["bytes"] = node.at("sent_bytes");
    row.key = row.name + " " + row.caller;
    result_.events.push_back({{row}, around.key, calls, node.at("began"), around.loop});
  }

  static double tallied(const Json& function, int site, const char* field) {
    double sum = 0;
    for (const Json& variant : function.at("variants")) {
      for (const Json& tally : variant.at("tallies")) {
        if (tally.at("site") == site) sum += tally.at(field).get<double>();
      }
    }
    return sum;
  }

  int loop_at(int site, const Surroundings& around) {
    const std::string place = trace_.site(site).at("place");
    const std::string key = key_for(fmt::format("{} {} {}", around.function_key, place,
                                                around.loop < 0 ? "" : result_.loops[around.loop].key));
    const auto [known, added] = loop_numbers_.try_emplace(key, result_.loops.size());
    if (added) {
      const double copies = around.copies / (around.forked ? threads_ : 1);
      result_.loops.push_back({key, trace_.site(site).at("loop"), around.loop,
                               tallied(*around.function, site, "events") * copies,
                               tallied(*around.function, site, "sum") * copies});
    }
    return known->second;
  }

  int unit_of(const Json& note) {
    const auto [known, added] = unit_numbers_.try_emplace(&note, result_.units.size());
    if (added) {
      result_.units.push_back({note.at("source"), note.at("folder"), note.at("compiler"), note.at("flags"),
                               note.at("hash"), note.at("headers")});
    }
    return known->second;
  }

  static bool has_call_at(const Json& node, const Json& site, const Trace& trace) {
    return std::ranges::any_of(node.at("children"), [&](const Json& child) {
      return child.at("site") == site ||
             (!trace.site_of(child).contains("function") && has_call_at(child, site, trace));
    });
  }

  void check_calls_of_other_threads(const Json& function, const std::string& name) {
    for (const Json& variant : function.at("variants")) {
      for (const Json& tally : variant.at("tallies")) {
        const Json& site = trace_.site_of(tally);
        if (!site.contains("call") || has_call_at(function, tally.at("site"), trace_)) continue;
        add_once(
            result_.unobserved,
            {name, fmt::format("the first thread never made its call at {}; record with OMP_NUM_THREADS=1",
                               site.at("place").get<std::string>())});
      }
    }
  }

  void check_work_outside_functions(const Json& root) {
    constexpr double most_unnoticed = 0.01;
    double inside = 0;
    for (const Event& event : result_.events) {
      if (event.call.row.kind == Row::Kind::call)
        inside += event.calls * event.call.row.figures.at("operations");
    }
    if (root.at("variants").at(0).at("operations") > most_unnoticed * inside)
      result_.unobserved.push_back({"start-up", "loops ran outside any function, as for a global object"});
  }

  const Trace& trace_;
  double threads_;
  Unfolded result_;
  std::map<std::string, int> loop_numbers_;
  std::map<const Json*, int> unit_numbers_;
};

}  // namespace

std::string key_for(const std::string& description) {
  constexpr std::size_t digits = 12;
  return source_hash(description).substr(0, digits);
}

Unfolded unfold(const Trace& trace) { return Unfolder(trace).run(); }

}  // namespace cyclecast::recording
