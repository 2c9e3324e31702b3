// A vector math library, for a loop that calls math functions one element at a time.
#include "engine/advice/instructions.hpp"

namespace cyclecast {
namespace {

void propose_vector_math(const AdviceSubject& subject, const Spot& spot, Findings& findings) {
  const CoreSpot loop{subject, spot};
  if (loop.compiler() == nullptr || is_vectorised(loop.core()) || !loop.suffers_from(Hindrance::calls))
    return;
  std::vector<std::string> callees;
  for (const Instruction& instruction : loop.core().steady->instructions()) {
    if (!instruction.callee.empty()) add_once(callees, instruction.callee);
  }
  std::vector<CompilerFlags> choices{{"-fno-math-errno", "-fveclib=libmvec"},
                                     {"-ffast-math", "-fveclib=libmvec"}};
  if (loop.compiler()->language() == Language::fortran) choices.front() = {"-fveclib=libmvec"};
  if (loop.compiler()->is_gcc()) choices = {{"-ffast-math"}};
  const std::string reason = fmt::format("The loop calls {} for one element at a time.{}",
                                         joined(callees, ", "), loop.compiler_reason());
  loop.add_flags(choices, "Use a vector math library", reason, findings);
}

}  // namespace

const AdviceKind kinds::vector_math{"vector-math", propose_vector_math};

}  // namespace cyclecast
