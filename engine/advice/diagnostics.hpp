#pragma once

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<> gains_apart{
    {"gains-apart", Role::assumption, "each gain is for that change alone; gains do not multiply"}};
inline constexpr DiagnosticOf<> array_dependences{
    {"array-dependences", Role::assumption, "arrays and variables of different names do not overlap"}};
// The loop's unknown follows.
inline constexpr DiagnosticOf<int, std::string> left_out_of_advice{
    {"left-out-of-advice", Role::assumption, "the loop on line {0} of {1} is left out of all times: "}};
inline constexpr DiagnosticOf<int, double> first_touch_matters{
    {"first-touch-matters", Role::assumption,
     "the arrays get a parallel first touch; if one thread initialises them, {0} cores take {1:.2f} times as "
     "long",
     "<first-touch serial>"}};

}  // namespace cyclecast::says
