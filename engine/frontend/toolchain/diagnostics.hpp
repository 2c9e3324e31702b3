#pragma once

#include <string>

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<std::string> recorded_flags{"recorded-flags", Role::assumption,
                                                          "the compiler and its flags come from {0}",
                                                          "<compile-commands none> ignores it"};
inline constexpr DiagnosticOf<std::string, std::string> other_compiler{
    "other-compiler", Role::assumption, "{1} stands in for the build's {0}", "<compiler> names another"};
inline constexpr DiagnosticOf<std::string, std::string> untrusted_flags{
    "untrusted-flags", Role::assumption, "flags that are not known to be harmless are left out: {0}",
    "<compile-commands {1}> passes them on"};
inline constexpr DiagnosticOf<std::string> flags_left_out{"flags-left-out", Role::assumption,
                                                          "these flags of the build are left out: {0}"};
inline constexpr DiagnosticOf<std::string, std::string> rejected_flags{
    "rejected-flags", Role::assumption,
    "{0} does not take these flags for this machine, so they are left out: {1}"};
inline constexpr DiagnosticOf<std::string, std::string> machine_cpu{"machine-cpu", Role::assumption,
                                                                    "{0} gives way to the machine's {1}"};
inline constexpr DiagnosticOf<std::string, std::string, std::string> generic_cpu{
    "generic-cpu", Role::assumption, "{0} does not know the CPU {1}, so it was given {2}"};
inline constexpr DiagnosticOf<> unoptimised_build{"unoptimised-build", Role::assumption,
                                                  "the build has no -O flag, so its code is unoptimised",
                                                  "<flags -O3> predicts an optimised one"};
inline constexpr DiagnosticOf<> baseline_build{
    "baseline-build", Role::assumption,
    "the build names no CPU, so its code is for the compiler's default one",
    "<flags -march=native> predicts a build for this machine"};
inline constexpr DiagnosticOf<> directives_switched_off{
    "directives-switched-off", Role::note,
    "the preprocessor leaves out all of the source's offload directives",
    "<flags -DNAME> defines a macro that they need"};
inline constexpr DiagnosticOf<> copying_routines{
    "copying-routines", Role::assumption,
    "calls that copy to or from a device, such as acc_copyin, are taken to cost nothing",
    "a directive in their place is charged"};

}  // namespace cyclecast::says
