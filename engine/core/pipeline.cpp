#include "engine/core/pipeline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace cyclecast {
namespace {

constexpr double sliver = 1e-4;  // Of a cycle or a slot: rounding.
bool makes_vector(const MicroOp& op) {
  // A memory operand of arithmetic takes no register of its own: on Zen 4 as many such instructions are in
  // flight as ones with registers alone.
  if (op.loads())
    return op.type.precision != Precision::integer && std::ranges::count(op.outputs, reg::loaded) == 0;
  return std::ranges::any_of(op.outputs, reg::is_vector);
}

}  // namespace

// A library function runs about two instructions in a cycle, and one of them is a vector operation. But as
// many calls fit as their measured latency and throughput show to overlap, with the next one coming in.
Occupancy occupancy_of_call(const MicroOp& op, const PortModel& model) {
  if (op.call_cycles <= 0) return {};
  const double overlapping = std::max(1.0, op.latency / op.call_cycles);
  return {std::min(2 * op.call_cycles, model.window / (overlapping + 1)),
          std::min(op.call_cycles, model.scheduler / overlapping)};
}

double Pipeline::Buffer::room_for(double amount, double from) {
  for (; amount > free_ + sliver && !held_.empty(); held_.pop()) {
    from = std::max(from, held_.top().first);
    free_ += held_.top().second;
  }
  return from;
}

void Pipeline::Buffer::hold(double amount, double until) {
  if (amount == 0) return;
  held_.emplace(until, amount);
  free_ -= amount;
}

int Pipeline::Calendar::first_free(int cycle) {
  int free = cycle;
  while (free < std::ssize(days_) && days_[free].full_for > 0) free += days_[free].full_for;
  if (free > cycle) days_[cycle].full_for = free - cycle;
  return free;
}

void Pipeline::Calendar::book(int cycle, double cycles) {
  booked += cycles;
  while (cycles > sliver) {
    cycle = first_free(cycle);
    if (cycle >= std::ssize(days_)) days_.resize(2 * (std::size_t(cycle) + 1));
    Day& day = days_[cycle];
    const double taken = std::min(cycles, 1.0 - day.spent);
    day.spent += float(taken);
    day.full_for = int(day.spent > 1 - sliver);
    cycles -= taken;
  }
}

Pipeline::Pipeline(const PortModel& model)
    : model_(model),
      window_(model.window),
      registers_(model.vector_registers),
      scheduler_(model.scheduler),
      queue_(model.scheduler_queue) {}

double Pipeline::start_on_ports(const MicroOp& op, double ready) {
  const auto cycle = int(ready + sliver);
  double start = ready;
  for (const Demand& demand : op.demands) {
    Calendar* best = nullptr;
    std::pair soonest{std::numeric_limits<int>::max(), 0.0};
    for (PortSet rest = demand.on; rest != 0; rest &= rest - 1) {
      Calendar& port = ports_[std::countr_zero(rest)];
      const std::pair offer{port.first_free(cycle), port.booked};
      if (offer >= soonest) continue;
      soonest = offer;
      best = &port;
    }
    if (best == nullptr) continue;
    const int free = soonest.first;
    best->book(free, demand.cycles);

    start = std::max<double>(start, free);
  }
  return start;
}

double Pipeline::run(const MicroOp& op, double stored) {
  const bool renamed_away = op.demands.empty() && op.latency == 0 && op.inputs.size() <= 1;
  const Occupancy in_call = occupancy_of_call(op, model_);
  const double slots = op.slots + in_call.window;
  const double entries = renamed_away ? 0 : int(op.is_vector) + std::floor(in_call.scheduler);
  const double registers = int(makes_vector(op) && !renamed_away);
  double issue = registers_.room_for(registers, window_.room_for(slots, std::max(issued_, fetched_)));

  double waits_from = issue;
  if (entries > 0) {
    if (model_.scheduler_queue > 0) issue = queue_.room_for(entries, issue);
    waits_from = scheduled_ = scheduler_.room_for(entries, std::max(issue, scheduled_));
    queue_.hold(model_.scheduler_queue > 0 ? entries : 0, scheduled_);
    if (model_.scheduler_queue == 0) issue = scheduled_;
  }
  issued_ = issue + op.slots / model_.issue_width + op.call_cycles;
  if (fetch_width_ > 0) fetched_ += op.slots / fetch_width_;

  double ready = std::max(waits_from, stored);
  for (const MicroOpInput& input : op.inputs) {
    if (const Result& result = results_[input.from]; result.op != nullptr)
      ready = std::max(ready, result.start + result.op->delay_to(input));
  }
  const double start = start_on_ports(op, ready);
  const Result result = !renamed_away       ? Result{start, &op}
                        : op.inputs.empty() ? Result{}
                                            : results_[op.inputs.front().from];
  for (const Register output : op.outputs) results_[output] = result;

  retired_ = std::max(retired_, start + std::max(1.0, op.latency));
  window_.hold(slots, retired_);
  registers_.hold(registers, retired_);
  scheduler_.hold(entries, start + 1);

  return start;
}

void Pipeline::take_branch() {
  constexpr double lead = 8;  // Cycles that the front end can run ahead: its queue over the issue width.
  if (fetch_width_ > 0) fetched_ = std::ceil(fetched_ - sliver);
  fetched_ = last_branch_ =
      std::max({fetched_, last_branch_ + model_.taken_branch.value, std::floor(issued_) - lead});
}

void Pipeline::mispredict(double decided) {
  fetched_ = last_branch_ = std::max(fetched_, std::ceil(decided + model_.misprediction->value));
}

}  // namespace cyclecast
