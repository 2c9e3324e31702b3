// What the prediction of a whole run may have to say.
#pragma once

#include <string>

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<std::string> size_not_recorded{"size-not-recorded", Role::unknown,
                                                             "the recording has no value for {0}"};
inline constexpr DiagnosticOf<std::string> call_not_planned{"call-not-planned", Role::unknown, "{0}"};
inline constexpr DiagnosticOf<double, double> more_than_recorded{
    "more-than-recorded", Role::unknown,
    "its mean trips give {0:.2g} instructions, but the recording saw only {1:.2g} operations"};
inline constexpr DiagnosticOf<> estimated_loop{"estimated-loop", Role::assumption,
                                               "its time is only estimated from its operations, because "};
inline constexpr DiagnosticOf<double> little_is_estimated{
    "little-is-estimated", Role::assumption,
    "{0:.2g}% of the time is in code that could not be modelled, and is estimated from its operations"};
inline constexpr DiagnosticOf<double, double> much_is_estimated{
    "much-is-estimated", Role::unknown,
    "about {0:.0f}% of the time is in code that could not be modelled, and a total may estimate only "
    "{1:.0f}%"};
inline constexpr DiagnosticOf<std::string, double> label_never_varied{
    "label-never-varied", Role::unknown, "every recorded run had {0} = {1}, so nothing says what {0} changes",
    "record two more sizes with '<command record> <add>'"};
inline constexpr DiagnosticOf<std::string, double, double> label_extrapolated{
    "label-extrapolated", Role::assumption,
    "counts and sizes follow their fits to the runs with {0} = {1} to {2}"};
inline constexpr DiagnosticOf<std::string, double> rough_fits{
    "rough-fits", Role::assumption, "not all fits are exact; the worst, {0}, misses a run by {1:.2g}%",
    "record larger runs if that matters"};
inline constexpr DiagnosticOf<> unchecked_fits{"unchecked-fits", Role::assumption,
                                               "there are too few runs to check the fits",
                                               "'<command record> <add>' adds one"};
inline constexpr DiagnosticOf<int, int> ranks_are_copies{
    "ranks-are-copies", Role::assumption,
    "each of the {0} ranks has the problem and the messages of one of the {1} recorded, so the whole problem "
    "changes with their number"};
inline constexpr DiagnosticOf<> built_without_threads{
    "built-without-threads", Role::assumption,
    "no loop of this build is shared among threads, so each rank uses one core", "<ranks> runs more copies"};
inline constexpr DiagnosticOf<> library_times_scaled{
    "library-times-scaled", Role::assumption,
    "code without source takes as many cycles as it did on the recording's host"};
inline constexpr DiagnosticOf<> library_times_kept{
    "library-times-kept", Role::assumption,
    "code without source takes as long as it did on the recording's host"};
inline constexpr DiagnosticOf<std::string> estimated_system_costs{
    "estimated-system-costs", Role::assumption,
    "{0} has no figures for page faults, allocation or messages, so they are estimated",
    "'<command calibrate>' measures them"};

}  // namespace cyclecast::says
