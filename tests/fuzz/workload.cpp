#include "engine/frontend/workload/workload.hpp"

#include "tests/fuzz/target.hpp"

namespace cyclecast {

void fuzz(std::string_view input) {
  [[maybe_unused]] static const auto source = as_file("kernels.c", "");
  const Workload workload = read_workload(as_file("workload.toml", input));
  require(!workload.program.calls.empty(), "a workload has a call");
  for (const Callee& callee : workload.callees)
    require(!callee.function.empty(), "a call names its function");
}

}  // namespace cyclecast
