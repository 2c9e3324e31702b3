// What objdump, gdb, lldb and perf annotate print: instructions with addresses, between headings and source.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/machine/target.hpp"

namespace cyclecast {

// As assembler text, line for line. An instruction whose bytes are shown becomes those bytes, unless it jumps
// or calls. Empty if the text is no such dump.
[[nodiscard]] std::optional<std::string> dump_as_assembly(std::string_view text, Isa isa);

}  // namespace cyclecast
