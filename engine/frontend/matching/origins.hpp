// Which machine instructions come from which source loop, by their chains of inlined calls.
#pragma once

#include <optional>
#include <vector>

#include "engine/program/kernel.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

// Arithmetic, a call, or an access that moves through the program's data.
[[nodiscard]] bool is_work(const Instruction& instruction);
[[nodiscard]] bool is_library_copy(const std::string& callee);

[[nodiscard]] bool comes_from(const Instruction& instruction, const SourceLoop& loop);
[[nodiscard]] int count_from(const MachineLoop& machine_loop, const SourceLoop& loop);
// Whether the branch that repeats the machine loop lies in the source loop; empty if it has no position.
[[nodiscard]] std::optional<bool> repeats_in(const MachineLoop& machine_loop, const SourceLoop& loop);

// A function that was inlined or instantiated several times has several copies of its loops. Each list holds
// the machine loops and function bodies with code of one copy; the copy that the kernel runs comes first.
[[nodiscard]] std::vector<std::vector<int>> copies_of(const SourceLoop& loop, const Kernel& kernel,
                                                      const MachineCode& code);

// The guard of the steps that stand where the instruction came from, if they agree on one.
[[nodiscard]] std::optional<int> guard_of(const Instruction& instruction, const SourceLoop& loop);

}  // namespace cyclecast
