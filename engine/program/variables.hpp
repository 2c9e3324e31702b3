// What a kernel reads and writes besides the array accesses of its loops. It costs next to no time, but
// decides which changes of order are legal.
#pragma once

#include <string>
#include <vector>

namespace cyclecast {

struct Variable {
  enum class Kind {
    result,  // What one loop leaves in a register.
    local,   // In memory that the function made itself.
    shared,  // The caller's: an argument, a member or a global.
    array,   // Some element of one, touched outside the loops.
    unseen   // Whatever a function touches whose code is not at hand.
  };
  Kind kind = Kind::result;
  std::string name;  // Of the variable, array or function; may be empty for a result.
  int array = -1;
};

struct VariableUse {
  int variable = 0;
  bool writes = false;
  int loop = -1;  // The innermost that holds it.
  int begun = 0;  // How many of the kernel's loops start before it.
};

struct Variables {
  std::vector<Variable> all;
  std::vector<VariableUse> uses;  // In the order of execution.
};

}  // namespace cyclecast
