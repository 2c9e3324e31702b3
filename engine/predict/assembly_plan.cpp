#include "engine/predict/assembly_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/core/calls.hpp"
#include "engine/frontend/matching/origins.hpp"
#include "engine/predict/loop_work.hpp"
#include "engine/program/choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Without a size, enough trips that no cache holds a stream.
constexpr double endless_trips = 1LL << 34;

std::string name_of(const MachineLoop& loop) {
  return loop.symbol.empty() ? loop.label.empty() ? "loop" : loop.label : callee_source_name(loop.symbol);
}

// Compilers move doubles with instructions for floats, so arithmetic has the first word.
int element_bytes_of(const MachineLoop& loop) {
  std::map<int, int> votes;
  for (const auto& instruction : loop.instructions) {
    const Operations& work = instruction.operations;
    const double lanes = std::max({work.adds, work.multiplies, work.divides, work.roots});
    if (lanes > 0 && instruction.vector_bytes > 0)
      votes[static_cast<int>(instruction.vector_bytes / lanes)] += 100;
    if (moves_data(instruction) && instruction.memory->element_bytes > 0)
      votes[instruction.memory->element_bytes] += lanes > 0 ? 100 : 1;
  }
  return votes.empty() ? 8 : std::ranges::max_element(votes, {}, [](const auto& vote) {
                               return std::pair(vote.second, vote.first);
                             })->first;
}

// Elements per trip of the stream that moves the most.
double iterations_per_trip(const MachineLoop& loop, int element_bytes) {
  std::map<int, std::set<std::int64_t>> touched;  // By stream: the elements of one step.
  for (const auto& instruction : loop.instructions) {
    if (!moves_data(instruction) || instruction.memory->gathers ||
        instruction.memory->motion == Motion::irregular)
      continue;
    const MemoryOperand& operand = *instruction.memory;
    const std::int64_t period =
        operand.motion == Motion::constant_step ? std::abs(operand.step) : std::int64_t{1} << 40;
    for (int byte = 0; byte + element_bytes <= operand.bytes; byte += element_bytes) {
      touched[operand.stream].insert(((operand.offset + byte) % period + period) % period);
    }
  }
  std::size_t most = 1;
  for (const auto& [stream, elements] : touched) most = std::max(most, elements.size());
  return static_cast<double>(most);
}

// Returns the arrays that it made, one per stream.
int add_streams(Loop& nest, PlannedLoop& planned, const MachineLoop& loop, const CoreTime& time,
                const DataOptions& data, Bytes line) {
  std::map<int, int> arrays;
  const double trips = static_cast<double>(nest.trips.value());
  for (const auto& instruction : loop.instructions) {
    if (!moves_data(instruction) || time.block_shares[instruction.block] == 0) continue;
    const MemoryOperand& operand = *instruction.memory;
    const int lanes = operand.gathers ? operand.bytes / std::max(1, operand.element_bytes) : 1;
    Access access{.array = arrays.try_emplace(operand.stream, arrays.size()).first->second,
                  .offset = operand.offset,
                  .bytes = operand.bytes / lanes,
                  .share = time.block_shares[instruction.block]};
    if (operand.motion == Motion::constant_step) {
      access.strides[0] = operand.step;
    } else if (operand.motion == Motion::runtime_step) {
      access.strides[0] =
          static_cast<std::int64_t>(line.value) * 65 * lanes;  // An odd count, to spread over the sets.
      add_once(planned.assumptions,
               "an address that moves by a register's value reaches a new cache line on each trip");
    } else {
      access.scatter = {Bytes{trips * operand.bytes}, 0, 0, choice_for(data.locality, "").value_or(0)};
      add_once(
          planned.assumptions,
          fmt::format(
              "addresses from data have locality {} (--locality), in an array with an element per access",
              access.scatter->locality));
    }
    for (int lane = 0; lane < lanes; ++lane) {
      for (const bool stores : {false, true}) {
        access.stores = stores;
        access.non_temporal = stores && operand.non_temporal;
        if (stores ? operand.stores : operand.loads) nest.body.emplace_back(access);
      }
      access.offset += access.strides[0] / lanes;
      if (access.scatter) ++access.scatter->draw;
    }
  }
  return static_cast<int>(arrays.size());
}

// The only size of an assembly loop is its number of iterations, under any name.
std::optional<double> given_iterations(const Conditions& conditions, Plan& plan) {
  if (conditions.sizes.empty()) return std::nullopt;
  const auto& [name, value] = *conditions.sizes.rbegin();
  if (conditions.sizes.size() - conditions.sizes.count("*") > 1 && !conditions.lenient) {
    throw InputError("-p: an assembly loop has one size, its iterations; give only -p n=ITERATIONS");
  }
  if (value < 1 || value > 1e15 || value != std::floor(value)) {
    throw InputError(fmt::format(
        "-p {}: {} is not a number of iterations; give a whole number from 1 to 1e15", name, value));
  }
  plan.sizes[name == "*" ? "n" : name] = static_cast<std::int64_t>(value);
  return value;
}

void fill_work(PlannedLoop& planned, const MachineLoop& loop, const Schedule& schedule, double trips,
               Bytes line) {
  const CoreTime& time = *schedule.time;
  const IterationsPerTrip per_trip = planned.steady->iterations;
  double flops = 0;
  for (const auto& instruction : loop.instructions)
    flops += instruction.operations.total() * time.block_shares[instruction.block];
  LoopWork& work = planned.work;
  work.iterations = work.row = planned.iterations = per_trip * Trips{trips};
  work.per_cl = {line.value / work.element_bytes};
  work.overlapping = time.overlapping / per_trip;
  work.non_overlapping = time.non_overlapping / per_trip;
  work.flops = planned.flops = {flops / per_trip.value};
  work.core_loads = {schedule.loads.bytes / per_trip.value};
  work.core_stores = {schedule.stores.bytes / per_trip.value};
  work.vector_bytes = std::max(work.element_bytes, schedule.widest_access);
  work.loads = schedule.loads.count / per_trip.value;
  work.stores = schedule.stores.count / per_trip.value;
  work.parallel = true;
  work.parallel_trips = trips;
  work.forks = 1;
  work.serial_build = true;
}

// What a trip does, per iteration.
std::pair<double, double> flops_and_stored_bytes(const MachineLoop& loop, double per_trip) {
  std::pair<double, double> work;
  for (const auto& instruction : loop.instructions) {
    work.first += instruction.operations.total() / per_trip;
    if (moves_data(instruction) && instruction.memory->stores)
      work.second += instruction.memory->bytes / per_trip;
  }
  return work;
}

// A compiler puts narrower versions of a loop round its main one, for the iterations that this leaves over.
double iterations_left_for(const MachineLoop& loop, double all, const MachineCode& code,
                           const std::vector<int>& chosen) {
  const auto step_of = [](const MachineLoop& version) {
    return iterations_per_trip(version, element_bytes_of(version));
  };
  const double step = step_of(loop);
  double left = all;
  for (const int index : chosen) {
    const MachineLoop& other = code.loops[index];
    if (!code.marked.empty() || other.parent != loop.parent || step_of(other) <= step) continue;
    if (flops_and_stored_bytes(other, step_of(other)) == flops_and_stored_bytes(loop, step)) {
      left = std::min(left, std::max(step, std::fmod(all, step_of(other))));
    }
  }
  return left;
}

}  // namespace

std::vector<int> chosen_loops(const MachineCode& code, const Request& request) {
  std::vector<int> loops = code.marked;
  for (int i = 0; code.marked.empty() && i < std::ssize(code.loops); ++i) {
    if (!code.loops[i].is_function && code.loops[i].inner_loops.empty()) loops.push_back(i);
  }
  if (loops.empty()) {
    throw InputError(
        request.input.string() +
        ": no loop; to time straight-line code, put it between the comments LLVM-MCA-BEGIN and LLVM-MCA-END");
  }
  if (request.function.empty()) return loops;
  std::vector<std::string> names;
  for (const int i : loops) add_once(names, name_of(code.loops[i]));
  std::erase_if(loops, [&](int i) {
    const MachineLoop& loop = code.loops[i];
    return request.function != loop.symbol && request.function != loop.label &&
           lower_case(request.function) != lower_case(name_of(loop));
  });
  if (loops.empty()) {
    throw InputError(fmt::format("{}: no function or label '{}' with a loop; {}", request.input.string(),
                                 request.function, suggest(request.function, names)));
  }
  return loops;
}

Plan plan_assembly(const Study& study, const Machine& machine, const Conditions& conditions,
                   Scheduler& scheduler) {
  const auto& code = study.assembly();
  Plan plan;
  const auto iterations = given_iterations(conditions, plan);
  plan.assumptions = {"different streams lie in different arrays, and cores can share the iterations"};
  if (!iterations)
    plan.assumptions.emplace_back("every stream comes from memory (-p n=ITERATIONS gives a size)");
  const std::vector<int> chosen = chosen_loops(*code, study.request());
  for (const int index : chosen) {
    const MachineLoop& loop = code->loops[index];
    const int number = static_cast<int>(plan.calls.size());

    const bool named = std::ranges::find(plan.calls, name_of(loop), &PlannedCall::name) != plan.calls.end();
    plan.calls.push_back({named ? fmt::format("{}:{}", name_of(loop), loop.line) : name_of(loop), number});
    auto& [program, names] = plan.programs.emplace_back();
    program.accounts = 1;
    PlannedLoop& planned = plan.loops.emplace_back(
        PlannedLoop{number, -1, name_of(loop), {study.request().input.filename(), loop.line}});
    planned.sized = iterations.has_value();
    planned.nest_lines = {loop.line};
    try {
      const Schedule& schedule =
          scheduler.timetable(machine.core).of(*code, index, plain_core_options(conditions.data));
      planned.work.element_bytes = element_bytes_of(loop);
      planned.steady = {code, index, {iterations_per_trip(loop, planned.work.element_bytes)}, schedule.time};
      planned.assumptions = schedule.time->assumptions;
      const double own = iterations ? iterations_left_for(loop, *iterations, *code, chosen) : 0;
      if (own < iterations.value_or(0))
        planned.assumptions.emplace_back("it is the remainder of a wider loop that does the same work");
      const double trips = iterations ? own / planned.steady->iterations.value : endless_trips;
      fill_work(planned, loop, schedule, trips, machine.line);
      Loop nest{static_cast<std::int64_t>(std::ceil(trips)), trips / std::ceil(trips), true};
      program.arrays = add_streams(nest, planned, loop, *schedule.time, conditions.data, machine.line);
      for (int array = 1; array <= program.arrays; ++array) names.push_back(fmt::format("stream {}", array));
      program.body.emplace_back(std::move(nest));
      plan.calls.back().statements = 1;
    } catch (const Unsupported& reason) {
      planned.unsupported = reason.what();
    }
  }
  return plan;
}

}  // namespace cyclecast
