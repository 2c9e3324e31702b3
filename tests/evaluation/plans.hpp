// Plans written out directly, so that evaluation and reports are tested without a compiler.
#pragma once

#include "engine/predict/explanation.hpp"
#include "tests/cache/programs.hpp"
#include "tests/model/example.hpp"

namespace cyclecast::testing {

inline constexpr DiagnosticOf<> unpriced_weight{"unpriced-weight", Role::unknown, "'weight' has no price",
                                                "give one"};

// In-core times are per CL.
inline PlannedLoop planned_loop(std::string function, double iterations, double overlapping,
                                double non_overlapping) {
  LoopWork work = one_line_of_work(overlapping, non_overlapping);
  work.iterations = Iterations{iterations};
  work.flops = FlopsPerIteration{4};
  work.core_loads = BytesPerIteration{32};
  work.core_stores = BytesPerIteration{8};
  return {{.function = std::move(function), .position = {"kernel.c", 4}},
          CoreWork{work.iterations, work.flops, work}};
}

// One pass, in which each function of the loops is called once.
inline Plan plan_of(Nests nests, std::vector<PlannedLoop> loops, SizeValues sizes = {}) {
  Program program{.input = "step.toml"};
  for (int account = 0; PlannedLoop& loop : loops) {
    if (program.calls.empty() || program.calls.back().name != loop.site.function) {
      program.calls.push_back(
          {.name = loop.site.function, .function = static_cast<int>(program.functions.size())});
      program.functions.push_back({loop.site.function});
    }
    loop.site.call = program.calls.back().function;
    loop.site.account = account++;
  }
  program.order = program.calls.size() > 1 ? CallOrder::in_turn : CallOrder::apart;
  return {.program = std::make_shared<const Program>(program),
          .passes = {{std::move(nests)}},
          .calls = std::vector<PlannedCall>(program.calls.size()),
          .loops = std::move(loops),
          .sizes = std::move(sizes)};
}

// The 2D five-point Jacobi on `rows` by n points: {9.5 || 8 | ...}.
inline Plan jacobi_plan(std::int64_t n, std::int64_t rows = 6000) {
  const Array a{0, n}, b{1, n};
  Loop nest = loop(rows - 2, {loop(n - 2, {a(c0, c1 + 1), a(c0 + 1, c1), a(c0 + 1, c1 + 2), a(c0 + 2, c1 + 1),
                                           b.store(c0 + 1, c1 + 1)})});
  nest.parallel = true;
  return plan_of(program_of({nest}),
                 {planned_loop("jacobi", static_cast<double>((rows - 2) * (n - 2)), 9.5, 8)}, {{"n", n}});
}

// A workload: "smooth" copies n elements, then n / 2; "divide" is serial and reads n.
inline Plan workload_plan(std::int64_t n) {
  const Array a{0}, b{1}, c{2};
  const auto copy = [&](std::int64_t count) {
    Loop nest = loop(count, {a(c0), b.store(c0)});
    nest.parallel = true;
    return nest;
  };
  Plan plan = plan_of(program_of({copy(n), copy(n / 2), loop(n, {c(c0)})}),
                      {planned_loop("smooth", n, 1, 2), planned_loop("smooth", n / 2.0, 1, 2),
                       planned_loop("divide", n, 100, 1)},
                      {{"n", n}});
  plan.updates = n;
  plan.loops[2].core->work.parallel = false;
  return plan;
}

inline Prediction predicted(const Plan& plan, int cores = 1) {
  return evaluate(plan, round_machine(), {.team = {.cores = cores}});
}

inline Explanation explained(const Plan& plan, int cores = 1) {
  return explain(plan, round_machine(), {.team = {.cores = cores}});
}

}  // namespace cyclecast::testing
