#pragma once

#include <string>

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<> contiguous_arrays{"contiguous-arrays", Role::assumption,
                                                  "assumed-shape and allocatable arrays are contiguous"};
inline constexpr DiagnosticOf<std::string> host_predicted{
    "host-predicted", Role::assumption,
    "{0} takes sizes or arrays from the procedure that contains it, so all of that is predicted"};
inline constexpr DiagnosticOf<> involved_conditions{
    "involved-conditions", Role::unknown, "its conditions are too involved", "simplify or split it"};
inline constexpr DiagnosticOf<> mixed_arrays{"mixed-arrays", Role::unknown,
                                             "it mixes the addresses of several arrays"};
inline constexpr DiagnosticOf<> scalable_vectors{"scalable-vectors", Role::unknown,
                                                 "it uses scalable vector intrinsics"};
inline constexpr DiagnosticOf<> computed_goto{"computed-goto", Role::unknown,
                                              "a computed goto enters one of its loops"};
inline constexpr DiagnosticOf<> goto_into_loop{"goto-into-loop", Role::unknown,
                                               "a goto jumps into the middle of one of its loops"};
inline constexpr DiagnosticOf<int> nest_too_deep{"nest-too-deep", Role::unknown,
                                                 "loops are nested deeper than the limit of {0}"};
inline constexpr DiagnosticOf<std::size_t> too_many_accesses{
    "too-many-accesses", Role::unknown, "it has more accesses than the limit of {0}", "split it"};
inline constexpr DiagnosticOf<std::string> memory_intrinsic{"memory-intrinsic", Role::unknown,
                                                            "it reaches memory through the intrinsic {0}",
                                                            "write that access in plain code"};
inline constexpr DiagnosticOf<std::string> fortran_library{
    "fortran-library", Role::unknown, "this array statement runs inside the Fortran library ({0})",
    "write it as loops"};
inline constexpr DiagnosticOf<std::string> unreadable_loop{"unreadable-loop", Role::unknown, "{0}"};
inline constexpr DiagnosticOf<std::string> llvm_failed{"llvm-failed", Role::unknown,
                                                       "LLVM cannot handle this input: {0}"};

inline constexpr DiagnosticOf<std::string> function_dissolved{
    "function-dissolved", Role::unknown, "the compiler left no code of {0} but inside its callers",
    "choose a caller with <function>"};

// Of binaries.
inline constexpr DiagnosticOf<> binary_arrays_apart{
    "binary-arrays-apart", Role::assumption,
    "a binary does not tell where its caller's arrays lie, so each starts on a cache line and none overlap"};
inline constexpr DiagnosticOf<> binary_rows{"binary-rows", Role::assumption,
                                            "rows that pointers lead to lie one after another"};
inline constexpr DiagnosticOf<> binary_as_built{
    "binary-as-built", Role::note,
    "this is the code as it was built; a compiler might make faster code for this machine"};
inline constexpr DiagnosticOf<> no_debug_information{
    "no-debug-information", Role::note,
    "without debug information, a line is a distance in bytes from the function's start, and argN is the Nth "
    "argument that is no real number",
    "build with -g"};

// Of OpenMP directives.
inline constexpr DiagnosticOf<int> open_schedule{
    "open-schedule", Role::assumption,
    "the directive on line {0} leaves the schedule open, so it is taken as static"};
inline constexpr DiagnosticOf<int> unshared_loop{
    "unshared-loop", Role::assumption,
    "no directive shares the loop on line {0} of a parallel region, so it takes as long as on one core"};
inline constexpr DiagnosticOf<int> threads_take_turns{
    "threads-take-turns", Role::assumption,
    "threads never wait for each other at the lock or atomic update on line {0}"};

}  // namespace cyclecast::says
