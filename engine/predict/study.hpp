// An input after the compile phase: a source file, an assembly file or a workload.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/frontend/unit.hpp"
#include "engine/frontend/workload/workload.hpp"
#include "engine/predict/evaluation.hpp"

namespace cyclecast {

class Scheduler;

struct CompiledCall {
  std::shared_ptr<const Unit> unit;
  const CompiledKernel* compiled = nullptr;  // In `unit`.
};

// Its methods may run on several threads at once. All throw InputError for what the user can mend.
class Study {
 public:
  Study(Request request, const Target& target);
  // The same, but a function that the compiler specialised for its only caller is compiled again for any size
  // if the scenario overrides one.
  static Study for_scenario(const Request& request, const Target& target, const Scenario& scenario);
  [[nodiscard]] bool is_specialised_against(const Scenario& scenario) const;

  // The machine's target must be the one compiled for. Schedules are remembered, so a new size costs
  // microseconds.
  [[nodiscard]] Plan plan(const Machine& machine, const Scenario& scenario) const;
  [[nodiscard]] Prediction predict(const Machine& machine, const Scenario& scenario,
                                   Detail detail = Detail::full) const;

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] bool is_workload() const { return is_workload_; }
  // For a source file: one call per function. For assembly: none.
  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] const std::vector<CompiledCall>& calls() const { return calls_; }  // By the workload's.
  [[nodiscard]] const std::shared_ptr<const MachineCode>& assembly() const { return assembly_; }  // Or null.

 private:
  void compile_workload(const Target& target);
  void compile_source(const Target& target);

  Request request_;
  bool is_workload_ = false;
  Workload workload_;
  std::vector<CompiledCall> calls_;
  std::shared_ptr<const MachineCode> assembly_;
  std::shared_ptr<Scheduler> scheduler_;
};

}  // namespace cyclecast
