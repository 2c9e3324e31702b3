#include <cmath>

#include "engine/core/core_time.hpp"
#include "engine/frontend/binary/readers.hpp"
#include "engine/support/text.hpp"
#include "tests/fuzz/target.hpp"

namespace cyclecast {

// Assembly text to loops and their times. The input is AArch64 if it starts with that syntax's comment.
void fuzz(std::string_view input) {
  static const Machine x86 = fixture("xeon-6148"), arm = fixture("graviton3");
  if (lower_case(input).find(".inc") != std::string::npos) return;  // Would open other files.
  const Machine& machine = input.starts_with("//") ? arm : x86;
  const MachineCode code = read_assembly(as_file("loops.s", input), machine.target);
  for (int loop = 0; loop < std::ssize(code.loops); ++loop) {
    require(code.loops[loop].parent < loop, "outer loops come first");
    const double cycles = core_time(code, loop, machine.core).total.value;
    require(std::isfinite(cycles) && cycles >= 0, "a trip takes a finite time");
  }
}

}  // namespace cyclecast
