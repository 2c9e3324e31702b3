// The schedule phase: from a program to a plan.
#pragma once

#include <memory>

#include "engine/machine/machine.hpp"
#include "engine/predict/conditions.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

class Scheduler;

// Remembers schedules, so that a new size costs microseconds. Copies share that memory, and may be used from
// several threads at once.
class Planner {
 public:
  // `effort` is the share of the usual limit on counting the blocks of a call.
  Planner(std::shared_ptr<const Program> program, const Target& target, double effort = 1);

  // The machine's target must be the one compiled for. Throws InputError.
  [[nodiscard]] Plan plan(const Machine& machine, const Conditions& conditions) const;

  [[nodiscard]] const Program& program() const { return *program_; }

 private:
  std::shared_ptr<const Program> program_;
  std::shared_ptr<Scheduler> scheduler_;
  double effort_;
};

}  // namespace cyclecast
