// Which flags of a recorded command are passed on.
#pragma once

#include "engine/frontend/toolchain/database.hpp"
#include "engine/support/diagnostic.hpp"

namespace cyclecast::toolchain {

// Those that shape the code, as gcc and clang spell them and with absolute paths. A database that was found
// may have come with a stranger's source, so it passes only flags that cannot make a compiler run, load or
// write anything. Notes what it leaves out, and throws InputError for a flag that cannot be translated or
// ignored.
[[nodiscard]] Flags code_flags(const RecordedCommand& recorded, Diagnostics& assumptions);

}  // namespace cyclecast::toolchain
