#include "validation/measurement/job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/predict/findings.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr const char* setup_cure = "give real data with --setup FILE (see cyclecast_setup.h)";

bool is_global_array(const Array& array) {
  return array.home && array.home->argument < 0 && array.home->offsets.empty();
}

void add_needs(const JobCall& call, std::vector<ArrayNeed>& needs) {
  const Kernel& kernel = call.kernel();
  for (std::size_t i = 0; i < kernel.arrays.size(); ++i) {
    if (call.planned.arrays[i] < 0) continue;
    const Array& array = kernel.arrays[i];
    ArrayNeed& need = needs[call.planned.arrays[i]];
    if (need.element.bytes == 0) need.element = array.element;
    need.passed |= (array.home || array.row_table >= 0) && array.element.bytes > 0;
    // An object may hold scalars behind an array.
    for (const Input& input : kernel.inputs) {
      Home holder = input.home;
      if (holder.offsets.empty() || !array.home) continue;
      holder.offsets.pop_back();
      if (holder.argument < 0 || holder.argument != array.home->argument ||
          holder.offsets != array.home->offsets)
        continue;
      need.range.end = std::max(need.range.end, input.home.offsets.back() + input.type.bytes);
    }
  }
  for (const SourceLoop& loop : kernel.loops) {
    for (const SourceAccess& access : loop.accesses) {
      if (const int array = call.planned.arrays[access.array]; array >= 0)
        needs[array].written |= access.stores;
    }
  }
}

std::vector<std::string> index_arrays(const Kernel& kernel) {
  std::vector<std::string> names;
  const bool indexes = std::ranges::any_of(kernel.loops, [](const SourceLoop& loop) {
    return std::ranges::any_of(loop.accesses,
                               [](const SourceAccess& access) { return access.index.has_value(); });
  });
  for (std::size_t i = 0; indexes && i < kernel.arrays.size(); ++i) {
    const Array& array = kernel.arrays[i];
    const auto kind = array.element.kind;
    const bool is_table = std::ranges::count(kernel.arrays, i, &Array::row_table) > 0;
    if (array.home && !is_table && (kind == ValueType::Kind::integer || kind == ValueType::Kind::pointer)) {
      names.push_back(array.name);
    }
  }
  return names;
}

Phrase obstacle_to(const JobCall& call, bool has_setup, int copies) {
  const Kernel& kernel = call.kernel();
  if (kernel.symbol == "main" || kernel.symbol == "_QQmain" || kernel.symbol == "MAIN__") {
    return Phrase::of(
        "this is the whole program, whose time is more than its loops'; move them into a function, or name "
        "one with <function>");
  }
  if (!kernel.exported && call.artefact->pointer_symbol.empty()) {
    return "no code outside its file can call it; make it a public function";
  }
  if (kernel.loops.size() == 1 && kernel.inputs.empty() && kernel.loops.front().unknown) {
    return "its arguments are not known, because " + kernel.loops.front().unknown->sentence();
  }
  for (const ValueType type : kernel.parameters) {
    if (type.kind == ValueType::Kind::real && type.bytes != 4 && type.bytes != 8) {
      return "only float and double can be passed to it; call it from a function that takes those";
    }
  }
  if (const auto indices = index_arrays(kernel); !has_setup && !indices.empty()) {
    return fmt::format("its addresses come from data ({}), which cannot be invented; {}",
                       joined(indices, ", "), setup_cure);
  }
  const auto is_global = [](const Array& array) { return array.home && array.home->argument < 0; };
  if (copies > 1 && std::ranges::any_of(kernel.arrays, is_global)) {
    return "it has no OpenMP directive, and its global arrays keep each core from running a copy of its own; "
           "add a directive and -fopenmp";
  }
  return {};
}

}  // namespace

std::int64_t JobCall::value_of(const Expression& expression) const {
  const auto leaf = [&](const Expression& part) -> std::optional<Expression> {
    if (part.kind() != Expression::Kind::size) return std::nullopt;
    if (const auto bound = planned.sizes.find(part.name()); bound != planned.sizes.end())
      return bound->second;
    const auto given = values.find(part.name());
    return given == values.end() ? 1 : static_cast<std::int64_t>(given->second);
  };
  return expression.replaced(leaf).at({});
}

Bytes Job::footprint() const {
  Bytes total;
  for (const ArrayNeed& array : arrays) total += Bytes(array.range.end - array.range.first);
  return total;
}

Bytes Job::memory() const {
  Bytes total;
  for (const ArrayNeed& array : arrays) {
    total += Bytes(array.range.end - std::min<std::int64_t>(0, array.range.first)) * (array.written ? 2 : 1);
  }
  return total;
}

std::vector<Job> jobs_of(const Trial& trial, const Plan& plan) {
  std::vector<Job> jobs;
  for (const auto& [nests, names, cold] : plan.passes) {
    Job& job = jobs.emplace_back(Job{.sizes = plan.sizes});
    const std::vector<ByteRange> ranges = touched_ranges(nests);
    for (std::size_t i = 0; i < names.size(); ++i) job.arrays.push_back({names[i], ranges[i]});
  }
  const Program& program = *plan.program;
  for (std::size_t i = 0; i < plan.calls.size(); ++i) {
    JobCall call{static_cast<int>(i), plan.calls[i], &program.calls[i], &program.callee(i),
                 &trial.build->artefacts[program.calls[i].function]};
    for (const auto* values : {&call.call->values, &trial.conditions.sizes, &program.values}) {
      call.values.insert(values->begin(), values->end());
    }
    Job& job = jobs[call.planned.pass];
    add_needs(call, job.arrays);
    job.calls.push_back(std::move(call));
  }
  return jobs;
}

Phrase obstacle_to(const Job& job, bool has_setup, int copies) {
  for (const JobCall& call : job.calls) {
    const Phrase obstacle = obstacle_to(call, has_setup, copies);
    if (obstacle.empty()) continue;
    return job.calls.size() == 1 ? obstacle : call.call->name + ": " + obstacle;
  }
  return {};
}

std::vector<Phrase> doubts_without_setup(const Job& job) {
  std::vector<Phrase> doubts;
  for (const JobCall& call : job.calls) {
    const auto follows_data = [](const SourceLoop& loop) { return !loop.trips || loop.exits_early; };
    const bool loops = std::ranges::any_of(call.kernel().loops, follows_data);
    if (!loops && call.kernel().branches.empty()) continue;
    const char* what =
        loops ? "how often its loops run, so the prediction may be of other work" : "its branches";
    add_once(doubts,
             Phrase(fmt::format("{}: made-up values decide {}; {}", call.call->name, what, setup_cure)));
  }
  return doubts;
}

void add_global_extents(const Job& job, std::map<std::string, std::int64_t>& extents) {
  for (const JobCall& call : job.calls) {
    for (std::size_t i = 0; i < call.kernel().arrays.size(); ++i) {
      const Array& array = call.kernel().arrays[i];
      if (!is_global_array(array) || call.planned.arrays[i] < 0) continue;
      std::int64_t& extent = extents[array.home->global];
      extent = std::max(extent, job.arrays[call.planned.arrays[i]].range.end);
    }
  }
}

}  // namespace cyclecast
