#include "engine/predict/loop_shape.hpp"

#include <algorithm>
#include <cmath>

#include "engine/predict/extents.hpp"

namespace cyclecast {
namespace {

// Periodic neighbours, clamped borders, packed triangles and sparse rows are straight in the middle. The step
// is even, so that parities cancel.
void linearise(const Expression& address, std::span<const Expression> nest, Access& access) {
  constexpr std::int64_t longest_step =
      64;  // A judgement: it evens out roundings, and stays off the borders.
  const std::vector<std::int64_t> middle = middle_of(nest);
  const std::int64_t centre = address.at(middle);
  access.offset = centre;
  for (std::size_t depth = 0; depth < nest.size(); ++depth) {
    const std::int64_t step =
        std::clamp<std::int64_t>(middle[depth] / 4 * 2, nest[depth].at(middle) > 2 ? 2 : 1, longest_step);
    auto before = middle, after = middle;
    before[depth] = std::max<std::int64_t>(0, middle[depth] - step / 2);
    after[depth] = before[depth] + step;
    access.strides[depth] =
        std::llround(static_cast<double>(address.at(after) - address.at(before)) / static_cast<double>(step));
    access.offset -= access.strides[depth] * middle[depth];
  }
}

using Movement = std::pair<std::int64_t, bool>;  // Bytes a step, and whether it stores.

void add_movement(std::vector<Movement>& list, Movement movement) {
  if (movement.first != 0 && std::ranges::count(list, movement) == 0) list.push_back(movement);
}

// The iterations of the loop at `depth` in one trip, if one number explains how all addresses move that do so
// by a constant. Of several, the one that explains most.
std::optional<int> step_through(const MachineLoop& machine_loop, const BoundKernel& bound, int loop,
                                int depth) {
  std::vector<Movement> steps, strides;
  for (const Instruction& instruction : machine_loop.instructions) {
    if (moves_data(instruction))
      add_movement(steps, {std::abs(instruction.memory->step), instruction.memory->stores});
  }
  for (const SourceAccess& access : bound.kernel.loops[loop].accesses) {
    if (access.strides)
      add_movement(strides, {std::abs((*access.strides)[depth].at({}, bound.sizes)), access.stores});
  }
  std::optional<int> best;
  std::ptrdiff_t most_found = 0;
  for (const auto& [bytes, stores] : strides) {
    const std::int64_t step = steps.empty() ? 0 : steps.front().first / bytes;
    // Blending loads what it is about to store.
    const auto is_explained = [&](Movement moved) {
      return moved.first % step == 0 &&
             (std::ranges::count(strides, Movement{moved.first / step, moved.second}) > 0 ||
              std::ranges::count(strides, Movement{moved.first / step, true}) > 0);
    };
    if (step == 0 || !std::ranges::all_of(steps, is_explained)) continue;
    const auto found = std::ranges::count_if(strides, [&](Movement stride) {
      return std::ranges::count(steps, Movement{stride.first * step, stride.second}) > 0;
    });
    if (found > most_found) best = int(step);
    most_found = std::max(most_found, found);
  }
  return best;
}

// The loop's iterations, shared out by what each stretch stores or else computes, over this one's trips.
double iterations_per_trip(const Charge& steady, const LoopExecution& loop, double iterations, double trips) {
  const auto witness = [&](const Charge& charge) {
    return steady.own.streamed_bytes > 0 ? charge.own.stored_bytes
           : steady.own.flops > 0        ? charge.own.flops
                                         : charge.own_work;
  };
  double all = 0;
  for (const Charge& charge : loop.charges) all += witness(charge);
  return iterations * witness(steady) / all / trips;
}

// Remainders and sums across lanes blur an estimate, but a counter's step is exact.
double sharpened(double estimate, const MachineLoop& loop) {
  constexpr double tolerance = 1.4;  // Below the distance between any two likely steps.
  for (const std::int64_t step : loop.counter_steps) {
    const auto size = double(std::abs(step));
    if (size < estimate * tolerance && size > estimate / tolerance &&
        std::abs(estimate - std::round(estimate)) > 0.01)
      return size;
  }
  return estimate < 1 / tolerance ? estimate : std::round(estimate);
}

bool stores_only_past_caches(const MachineLoop& loop) {
  const auto stores = [](const Instruction& each) { return moves_data(each) && each.memory->stores; };
  return std::ranges::any_of(loop.instructions, stores) &&
         std::ranges::all_of(loop.instructions, [&](const Instruction& each) {
           return !stores(each) || each.memory->non_temporal;
         });
}

int whole_passes(const BoundKernel& bound, int loop, const Execution& execution, const MachineCode& code) {
  constexpr double most_iterations = 0.75;  // More than a remainder or an equal half can have.
  const LoopExecution& own = execution.loops[loop];
  if (own.charges.size() + own.library.size() < 2) return 1;
  return int(
      own.library.size() + std::ranges::count_if(own.charges, [&](const Charge& charge) {
        const Stretch& stretch = execution.stretches[charge.stretch];
        const MachineLoop& machine_loop = code.loops[stretch.machine_loop];
        if (charge.own_work == 0 || machine_loop.is_function || !machine_loop.inner_loops.empty())
          return false;
        return stretch.trips *
                   step_through(machine_loop, bound, loop, bound.kernel.loops[loop].depth).value_or(0) >
               most_iterations * bound.loops[loop].iterations;
      }));
}

}  // namespace

LoopShape shape_of(const BoundKernel& bound, int loop, const Execution& execution, const MachineCode& code) {
  const auto& loops = bound.kernel.loops;
  const LoopExecution& own = execution.loops[loop];
  // A callee's body is part of the trip that calls it.
  const auto merit = [&](const Charge& charge) {
    const Stretch& stretch = execution.stretches[charge.stretch];
    return stretch.frame > 0 && code.loops[stretch.machine_loop].is_function ? std::min(charge.own_work, 1.0)
                                                                             : charge.own_work;
  };
  const auto steady = std::ranges::max_element(own.charges, {}, merit);
  if (steady == own.charges.end() || steady->own_work == 0) return {.level = loop};
  const Stretch& stretch = execution.stretches[steady->stretch];
  const MachineLoop& machine_loop = code.loops[stretch.machine_loop];
  const bool only_calls = !own.library.empty() && steady->own.streamed_bytes == 0 &&
                          steady->own.flops <= stretch.entries * bound.loops[loop].entries &&
                          (machine_loop.is_function || stretch.trips <= bound.loops[loop].entries);
  if (only_calls) return {.level = loop};

  const double estimate = iterations_per_trip(*steady, own, bound.loops[loop].iterations, stretch.trips);
  LoopShape shape{.steady = &*steady,
                  .level = loop,
                  .iterations_per_trip = sharpened(estimate, machine_loop),
                  .parts = whole_passes(bound, loop, execution, code),
                  .non_temporal = stores_only_past_caches(machine_loop)};
  const double row = bound.loops[loop].mean_trips();
  double inside = 1;  // Iterations of the innermost loop in one of `level`.
  for (int level = loop; level >= 0; inside *= bound.loops[level].mean_trips(), level = loops[level].parent) {
    const auto step = step_through(machine_loop, bound, loop, loops[level].depth);
    // An outer loop's stride can be a multiple of the innermost's, but masked lanes end with the row.
    const auto overshoots = [&] {
      return *step > 2 * estimate &&
             stretch.trips / stretch.entries * *step > bound.loops[level].mean_trips() + *step;
    };
    if (!step || overshoots()) continue;
    const int copies = loops[loop].parent < 0 ? 1 : std::max(1, int(std::floor(estimate / *step + 0.25)));
    shape.iterations_per_trip = *step * copies;
    shape.copies = copies;
    shape.level = level;
    shape.reshaping = level == loop ? (copies > 1 ? Reshaping::jammed : Reshaping::none)
                      : 2 * copies > std::min(inside, row) && copies > 1 ? Reshaping::unrolled
                      : row > 1                                          ? Reshaping::interchanged
                                                                         : Reshaping::unrolled;
    break;
  }
  // One entry goes through several rows.
  const double span = stretch.trips / stretch.entries * shape.iterations_per_trip / shape.copies;
  const bool spans_rows = shape.level == loop && shape.iterations_per_trip >= row &&
                          (span > row + shape.iterations_per_trip / shape.copies || shape.copies >= row) &&
                          loops[loop].parent >= 0;
  if (machine_loop.is_function || spans_rows || !machine_loop.inner_loops.empty()) {
    shape.reshaping = Reshaping::unrolled;
    shape.level = machine_loop.is_function ? -1 : loops[loop].parent;
  }
  return shape;
}

Access affine_form(const SourceAccess& access, const BoundKernel& bound, int loop) {
  Access form{.array = access.array,
              .bytes = access.type.bytes,
              .stores = access.stores,
              .non_temporal = access.non_temporal};
  if (!access.strides) {
    linearise(access.address.bound(bound.sizes), bound.loops[loop].nest, form);
    return form;
  }
  const std::array<std::int64_t, max_nest_depth> start{};
  form.offset = access.address.at(start, bound.sizes);
  for (std::size_t depth = 0; depth < access.strides->size(); ++depth)
    form.strides[depth] = (*access.strides)[depth].at(start, bound.sizes);
  return form;
}

}  // namespace cyclecast
