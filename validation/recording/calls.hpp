// One function's calls with the same sizes, from a trace's raw counts to a recording's figures.
#pragma once

#include <cstdint>
#include <map>

#include "validation/recording/observation.hpp"
#include "validation/recording/traces.hpp"

namespace cyclecast::recording {

struct ObservedCall {
  Row row;                                        // Without its key, unit, count and arrays.
  std::map<std::string, std::int64_t> addresses;  // Of its arrays.
  std::map<std::string, double> turns;            // How many different ones an array is, in turn.
};

[[nodiscard]] ObservedCall observed_call(const Trace& trace, const Json& function_node, const Json& variant);

}  // namespace cyclecast::recording
