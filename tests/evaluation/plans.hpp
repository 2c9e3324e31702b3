// Plans written out directly, so that evaluation and reports are tested without a compiler.
#pragma once

#include "engine/predict/prediction.hpp"
#include "tests/cache/programs.hpp"
#include "tests/model/example.hpp"

namespace cyclecast::testing {

// In-core times are per CL.
inline PlannedLoop planned_loop(std::string function, double iterations, double overlapping,
                                double non_overlapping) {
  LoopWork work = one_line_of_work(overlapping, non_overlapping);
  work.iterations = Iterations{iterations};
  work.flops = FlopsPerIteration{4};
  work.core_loads = BytesPerIteration{32};
  work.core_stores = BytesPerIteration{8};
  return {.function = std::move(function),
          .position = {"kernel.c", 4},
          .iterations = work.iterations,
          .flops = work.flops,
          .work = work};
}

// The 2D five-point Jacobi on `rows` by n points: {9.5 || 8 | ...}.
inline Plan jacobi_plan(std::int64_t n, std::int64_t rows = 6000) {
  const Array a{0, n}, b{1, n};
  Loop nest = loop(rows - 2, {loop(n - 2, {a(c0, c1 + 1), a(c0 + 1, c1), a(c0 + 1, c1 + 2), a(c0 + 2, c1 + 1),
                                           b.store(c0 + 1, c1 + 1)})});
  nest.parallel = true;
  return {.programs = {{program_of({nest})}},
          .calls = {{.name = "jacobi"}},
          .loops = {planned_loop("jacobi", static_cast<double>((rows - 2) * (n - 2)), 9.5, 8)},
          .sizes = {{"n", n}}};
}

// A workload: "smooth" copies n elements, then n / 2; "divide" is serial and reads n.
inline Plan workload_plan(std::int64_t n) {
  const Array a{0}, b{1}, c{2};
  const auto copy = [&](std::int64_t count) {
    Loop nest = loop(count, {a(c0), b.store(c0)});
    nest.parallel = true;
    return nest;
  };
  Plan plan{.programs = {{program_of({copy(n), copy(n / 2), loop(n, {c(c0)})})}},
            .calls = {{.name = "smooth"}, {.name = "divide"}},
            .loops = {planned_loop("smooth", n, 1, 2), planned_loop("smooth", n / 2.0, 1, 2),
                      planned_loop("divide", n, 100, 1)},
            .sizes = {{"n", n}},
            .updates = n};
  for (int i = 0; i < 3; ++i) plan.loops[i].account = i;
  plan.loops[2].call = 1;
  plan.loops[2].work.parallel = false;
  return plan;
}

inline Prediction predicted(const Plan& plan, int cores = 1, Detail detail = Detail::full) {
  Prediction prediction = evaluate(plan, round_machine(), {.team = {.cores = cores}}, detail);
  prediction.is_workload = plan.calls.size() > 1;
  prediction.input = "step.toml";
  return prediction;
}

}  // namespace cyclecast::testing
