// These have no place: the core knows machine code, and its caller knows the source loop.
#pragma once

#include <string>

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<std::size_t> too_many_instructions{
    "too-many-instructions", Role::unknown, "the loop has more than {0} instructions", "unroll it less"};
inline constexpr DiagnosticOf<std::string, std::string_view, std::string> foreign_instruction{
    "foreign-instruction", Role::unknown, "'{0}' {1}", "compile for {2} or choose another machine"};
inline constexpr DiagnosticOf<std::string> x87_code{"x87-code", Role::unknown,
                                                    "'{0}' is x87 code, which is not modelled",
                                                    "use double instead of long double"};
inline constexpr DiagnosticOf<std::string, int> access_too_wide{
    "access-too-wide", Role::unknown, "{0} has no {1}-bit loads and stores", "choose another machine"};
// The cure ends in one option for each callee.
inline constexpr DiagnosticOf<std::string, std::string_view> unpriced_call{
    "unpriced-call", Role::unknown, "the cost of {0} is unknown", "price {1} with"};

inline constexpr DiagnosticOf<std::string, double, std::string> call_price{
    "call-price", Role::assumption, "a call to {0} costs {1:.3g} cy ({2}; <call> changes it)"};
inline constexpr DiagnosticOf<> no_errno_path{
    "no-errno-path", Role::assumption,
    "no square root has a negative argument, so its errno path never runs"};
inline constexpr DiagnosticOf<double> guessed_machine_branch{
    "guessed-machine-branch", Role::assumption,
    "a branch of unknown probability falls through {0:.3g}% of the time", "<branch> changes it"};
inline constexpr DiagnosticOf<double, double> rarer_way_mispredicted{
    "rarer-way-mispredicted", Role::assumption,
    "a branch on data is mispredicted {1:.3g}% of the times that it goes its rarer way, at {0:.3g} cy plus "
    "its "
    "condition's latency",
    "<mispredict> changes it"};
inline constexpr DiagnosticOf<std::string, double, double> operands_decide{
    "operands-decide", Role::assumption,
    "{0} takes {1:.3g} to {2:.3g} cy by its operands, and the best case was taken",
    "<set core.instructions.{0}.latency=CYCLES> changes it"};
inline constexpr DiagnosticOf<std::string> placeholder_cost{
    "placeholder-cost", Role::assumption,
    "{0} is microcoded, and LLVM's 100 cy for it are only a placeholder",
    "<set core.instructions.{0}.latency=CYCLES> gives the real figure"};
inline constexpr DiagnosticOf<std::string, std::string> borrowed_schedule{
    "borrowed-schedule", Role::assumption,
    "LLVM has no scheduling model for {0}; that of {1} is used, with the machine file's corrections"};

}  // namespace cyclecast::says
