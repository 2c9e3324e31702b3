// Lets compilers that do not offload take a source that does.
#pragma once

#include "engine/frontend/toolchain/invocation.hpp"
#include "engine/program/offload_directives.hpp"

namespace cyclecast::toolchain {

struct Offloading {
  std::vector<OffloadDirective> directives;
  bool has_targets = false;  // Those of OpenMP.
};

// Reads the directives as an offloading compiler's preprocessor would leave them. The invocation gains a
// stand-in for OpenACC's library, written into `scratch`, and loses the flags that OpenMP's targets cannot
// bear.
[[nodiscard]] Offloading prepare_offloading(const std::filesystem::path& source, const std::string& text,
                                            Invocation& invocation, const std::filesystem::path& scratch);

}  // namespace cyclecast::toolchain
