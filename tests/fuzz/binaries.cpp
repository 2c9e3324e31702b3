#include <cmath>

#include "engine/frontend/build.hpp"
#include "engine/frontend/prebuilt/binary_file.hpp"
#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"
#include "tests/fuzz/target.hpp"

namespace cyclecast {

// An ELF file or an archive, to the time of its function f.
void fuzz(std::string_view input) {
  static const Machine x86 = fixture("xeon-6148"), arm = fixture("graviton3");
  constexpr std::size_t machine_field = 18;
  constexpr double effort =
      0.002;  // An endless loop reaches the usual limit only after minutes under a fuzzer.
  constexpr char aarch64 = '\xb7';
  const std::filesystem::path file = as_file("binary", input);
  if (!is_binary(file) || input.starts_with("!<thin>")) return;  // A thin archive would open other files.
  const Machine& machine = input.size() > machine_field && input[machine_field] == aarch64 ? arm : x86;
  const Conditions conditions{.sizes = {{"*", 100}}, .data = {.trips = {{"", 5}}}};
  const Build build = build_program({file, "f"}, machine.target);
  const Prediction prediction =
      evaluate(Planner(build.program, build.target, effort).plan(machine, conditions), machine, conditions);
  const double seconds = prediction.total.modelled.value;
  require(std::isfinite(seconds) && seconds >= 0, "a call takes a finite time");
}

}  // namespace cyclecast
