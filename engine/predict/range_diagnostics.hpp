// What widens a range most. Each continues "the range is widened by".
#pragma once

#include <string>

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<std::string_view> range_of_model{
    "range-of-model", Role::note, "the model's own error for {0}-bound loops",
    "only '<command measure>' on that machine narrows it"};
inline constexpr DiagnosticOf<std::string_view, std::string, std::string_view> range_of_figures{
    "range-of-figures", Role::note, "the {0} figures of {1}, which are {2}",
    "'<command calibrate>' on that machine narrows it"};
inline constexpr DiagnosticOf<std::string_view, std::string> range_of_drift{
    "range-of-drift", Role::note, "the {0} figures of {1}, which varied while they were measured",
    "'<command calibrate>' at a quieter time narrows it"};
inline constexpr DiagnosticOf<> range_of_branches{
    "range-of-branches", Role::note, "branches and loop ends that data decides",
    "<branch> and <mispredict>, or '<command record>', narrow it"};
inline constexpr DiagnosticOf<> range_of_indices{"range-of-indices", Role::note, "the order of the indices",
                                                 "<locality>, or '<command record>', narrows it"};
inline constexpr DiagnosticOf<> range_of_operands{"range-of-operands", Role::note,
                                                  "instructions whose time is not fixed or not known",
                                                  "<set core.instructions.NAME.latency=CYCLES> narrows it"};
inline constexpr DiagnosticOf<> range_of_break{"range-of-break", Role::note,
                                               "data that only just fits a cache, or just does not",
                                               "other sizes (<param>) narrow it"};
inline constexpr DiagnosticOf<> range_of_estimates{
    "range-of-estimates", Role::note, "loops whose time is only estimated", "<details> says why each is"};
inline constexpr DiagnosticOf<> range_of_fits{"range-of-fits", Role::note,
                                              "counts that were fitted to other sizes",
                                              "a larger run with '<command record> <add>' narrows it"};
inline constexpr DiagnosticOf<> range_of_other_host{"range-of-other-host", Role::note,
                                                    "the system and code without source",
                                                    "building that code with '<command wrap>' narrows it"};

}  // namespace cyclecast::says
