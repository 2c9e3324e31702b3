#pragma once

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<> directives_without_device{
    "directives-without-device", Role::note,
    "the source has offload directives, and these are its times on the CPU",
    "<set accelerator=h100> adds those on a device"};
inline constexpr DiagnosticOf<> port_supposed{"port-supposed", Role::assumption,
                                              "on the device, each iteration of the independent loops of a "
                                              "nest is a thread, and the arrays stay there"};
inline constexpr DiagnosticOf<> launches_queued{"launches-queued", Role::assumption,
                                                "the host waits for a kernel only if it needs its reduction",
                                                "<launch> changes it"};
inline constexpr DiagnosticOf<std::string, int> implicit_copy{
    "implicit-copy", Role::assumption,
    "{0} is copied for each launch on line {1}, as no data region holds it",
    "if a caller has one, predict that with <function>"};
inline constexpr DiagnosticOf<int, double> directive_condition{
    "directive-condition", Role::assumption,
    "the condition on line {0} lets its directive copy with probability {1:.3g}",
    "<branch> changes it unless the source tells"};
inline constexpr DiagnosticOf<int, double> directive_reached{
    "directive-reached", Role::assumption, "the directive on line {0} is reached with probability {1:.3g}",
    "give the sizes in the conditions before it, or <branch> if data decides"};
inline constexpr DiagnosticOf<std::string, int> unsized_copy{
    "unsized-copy", Role::assumption,
    "the copy of {0} on line {1} is left out, as no predicted loop uses that array"};
inline constexpr DiagnosticOf<> data_held_elsewhere{
    "data-held-elsewhere", Role::assumption,
    "data directives outside the predicted functions, as in a main loop, are not charged each time they are "
    "met",
    "predict the function that holds them from its source, with <function>"};
inline constexpr DiagnosticOf<std::string> estimated_device{"estimated-device", Role::assumption,
                                                            "the figures of {0} are estimates",
                                                            "'<command machines show>' has the sources"};
inline constexpr DiagnosticOf<> device_for_each_rank{"device-for-each-rank", Role::assumption,
                                                     "each rank has a device of its own"};

}  // namespace cyclecast::says
