// What planning and evaluation may have to say.
#pragma once

#include <cstdint>
#include <string>

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

// Of sizes, trips and branches.
inline constexpr DiagnosticOf<std::string, std::int64_t> size_from_program{
    "size-from-program", Role::assumption, "{0} = {1}, as the program sets it", "<param> overrides that"};
inline constexpr DiagnosticOf<std::string, std::int64_t, std::int64_t> size_overridden{
    "size-overridden", Role::assumption, "{0} = {1} overrides the {2} that the program sets"};
inline constexpr DiagnosticOf<int> data_dependent_trips{"data-dependent-trips", Role::unknown,
                                                        "data decides how often the loop on line {0} repeats",
                                                        "give the mean with <trips {0}=N>"};
inline constexpr DiagnosticOf<int> runs_to_bound{
    "runs-to-bound", Role::assumption,
    "the loop on line {0} runs to its bound, though data may end it sooner", "<trips {0}=N>"};
inline constexpr DiagnosticOf<int, double> mean_trips{"mean-trips", Role::assumption,
                                                      "the loop on line {0} makes {1} trips on average"};
inline constexpr DiagnosticOf<int, double> condition_probability{
    "condition-probability", Role::assumption, "the condition on line {0} holds with probability {1}",
    "<branch {0}=P>"};
inline constexpr DiagnosticOf<> never_runs{"never-runs", Role::note, "it never runs with these sizes"};

// Of addresses.
inline constexpr DiagnosticOf<std::string> nonlinear_address{
    "nonlinear-address", Role::assumption,
    "{0} is not indexed linearly, and is taken to move everywhere as in the middle of the loop"};
inline constexpr DiagnosticOf<std::string> indices_within_row{
    "indices-within-row", Role::assumption, "indices from data stay within their row of {0}"};
inline constexpr DiagnosticOf<std::string, double> index_span{
    "index-span", Role::assumption, "indices into {0} range over {1:.0f} elements", "<span {0}=N>"};
inline constexpr DiagnosticOf<std::string, double> random_indices{
    "random-indices", Role::assumption, "indices into {0} are mostly in order, with locality {1}",
    "<locality {0}=0> if they are random"};

// Of what the compiler made of a loop.
inline constexpr DiagnosticOf<> reordered_nest{
    "reordered-nest", Role::unknown, "the compiler reordered its nest in a way that cannot be followed",
    "add -fno-loop-interchange after <flags>"};
inline constexpr DiagnosticOf<> loop_removed{
    "loop-removed", Role::unknown,
    "the compiler removed it, as nothing uses its result or it has a closed form"};
inline constexpr DiagnosticOf<> uncounted_loop{
    "uncounted-loop", Role::unknown, "its machine code repeats until a value that the sizes do not give"};
inline constexpr DiagnosticOf<int> uncounted_code{
    "uncounted-code", Role::unknown, "code on line {0} repeats until a value that the sizes do not give"};
inline constexpr DiagnosticOf<std::string_view, double, double> work_disagrees{
    "work-disagrees", Role::unknown,
    "its machine code and its source disagree on the {0}: {1:.4g} against {2:.4g}"};
inline constexpr DiagnosticOf<> merged_away{
    "merged-away", Role::note, "it has no machine code of its own: the compiler merged or solved it"};
inline constexpr DiagnosticOf<double> unexplained_branch{
    "unexplained-branch", Role::assumption,
    "a branch on data that no source explains takes its longer arm {0:.3g}% of the time",
    "<branch> changes it"};
inline constexpr DiagnosticOf<> fully_unrolled{"fully-unrolled", Role::note,
                                               "the compiler unrolled it fully"};
inline constexpr DiagnosticOf<int> unrolled_into_loop{
    "unrolled-into-loop", Role::note, "the compiler unrolled it fully, into the loop on line {0}"};
inline constexpr DiagnosticOf<int> nest_interchanged{
    "nest-interchanged", Role::note,
    "the compiler interchanged the nest: the loop on line {0} runs innermost"};
inline constexpr DiagnosticOf<int> nest_jammed{
    "nest-jammed", Role::note, "the compiler jammed {0} iterations of the outer loop into it"};
inline constexpr DiagnosticOf<std::size_t> loop_split{"loop-split", Role::note,
                                                      "the compiler split it into {0} loops"};
inline constexpr DiagnosticOf<> vector_version_skipped{
    "vector-version-skipped", Role::note,
    "its vector version never runs, as the compiler's checks of lengths, strides and overlap fail"};
inline constexpr DiagnosticOf<std::string> made_library_call{"made-library-call", Role::note,
                                                             "the compiler made it a call to {0}"};
inline constexpr DiagnosticOf<std::string> rows_wait_for_each_other{
    "rows-wait", Role::assumption,
    "each row reads the element of {0} that the row before it stored, and waits for it"};
inline constexpr DiagnosticOf<std::string> is_library_call{"is-library-call", Role::note,
                                                           "it is a call to {0}"};
inline constexpr DiagnosticOf<std::string> library_stores{
    "library-stores", Role::assumption,
    "{0} is a vector loop with ordinary stores; for blocks larger than the cache, a C library may switch to "
    "non-temporal ones"};

// Of loops that are known only by their streams.
inline constexpr DiagnosticOf<int, double> loop_entered{
    "loop-entered", Role::assumption, "the test of data on line {0} leads on to a loop with probability {1}",
    "<branch {0}=P>"};
inline constexpr DiagnosticOf<> unplaced_streams{
    "unplaced-streams", Role::assumption,
    "addresses that lead to no known array each lie in one of their own"};
inline constexpr DiagnosticOf<> binary_scaling{
    "binary-scaling", Role::assumption,
    "the code starts no threads, so scaling is a what-if: in each nest, the outermost loop whose addresses "
    "allow it runs in parallel, whatever its registers carry"};
inline constexpr DiagnosticOf<> streams_apart{
    "streams-apart", Role::assumption,
    "different streams lie in different arrays, and cores can share the iterations"};
inline constexpr DiagnosticOf<> streams_from_memory{"streams-from-memory", Role::assumption,
                                                    "every stream comes from memory",
                                                    "<param n=ITERATIONS> gives a size"};
inline constexpr DiagnosticOf<> remainder_loop{"remainder-loop", Role::assumption,
                                               "it is the remainder of a wider loop that does the same work"};
inline constexpr DiagnosticOf<> runtime_step{
    "runtime-step", Role::assumption,
    "an address that moves by a register's value reaches a new cache line on each trip"};
inline constexpr DiagnosticOf<double> stream_locality{
    "stream-locality", Role::assumption,
    "addresses from data have locality {0} (<locality>), in an array with an element per access"};

// Of threads, caches and clocks.
inline constexpr DiagnosticOf<> no_directives{
    "no-directives", Role::assumption,
    "the source has no OpenMP directives, so scaling is a what-if: in each nest, the outermost loop whose "
    "iterations are independent runs in parallel"};
inline constexpr DiagnosticOf<> serial_without_directives{
    "serial-without-directives", Role::note,
    "the flags turn OpenMP on, but no directive shares a loop, so all are serial",
    "leave out -fopenmp to see what parallel loops would gain"};
inline constexpr DiagnosticOf<int, std::string> serial_dependence{
    "serial-dependence", Role::note,
    "the loop on line {0} stays serial: its iterations may depend on each other through {1}"};
inline constexpr DiagnosticOf<int, std::string> serial_indexed_store{
    "serial-indexed-store", Role::note,
    "the loop on line {0} stays serial: it stores to {1} at indices that may repeat"};
inline constexpr DiagnosticOf<int> serial_open_end{
    "serial-open-end", Role::note, "the loop on line {0} stays serial: data decides where it ends"};
inline constexpr DiagnosticOf<int, std::string> serial_region{
    "serial-region", Role::note, "the `{1}` clause on line {0} leaves its region one thread"};
inline constexpr DiagnosticOf<std::string, int> clause_from_data{
    "clause-from-data", Role::assumption,
    "data decides the `{0}` clause for the loop on line {1}, so it has its default"};
inline constexpr DiagnosticOf<std::string, int, std::string> clause_without_size{
    "clause-without-size", Role::assumption,
    "the `{0}` clause for the loop on line {1} depends on {2}, so it has its default",
    "give the value with <param {2}=N>"};
inline constexpr DiagnosticOf<> team_size_is_cores{
    "team-size-is-cores", Role::assumption,
    "omp_get_max_threads() gives the number of cores in use (<cores>)"};
inline constexpr DiagnosticOf<> chunks_not_priced{
    "chunks-not-priced", Role::assumption,
    "the machine's file has no `threads.chunk`, so the chunks of dynamic schedules cost nothing"};
inline constexpr DiagnosticOf<> directives_not_compiled{
    "directives-not-compiled", Role::assumption,
    "scaling follows the OpenMP directives, though the flags lack -fopenmp"};
inline constexpr DiagnosticOf<> pinned_threads{"pinned-threads", Role::assumption,
                                               "threads are pinned, fill one NUMA domain after another "
                                               "(<placement>) and use local pages (<first-touch>)"};
inline constexpr DiagnosticOf<> warm_caches{"warm-caches", Role::assumption,
                                            "the caches hold what the call before left in them",
                                            "<cold> for a first call"};
inline constexpr DiagnosticOf<> traffic_simulated{
    "traffic-simulated", Role::assumption, "traffic is simulated; for other numbers of cores it is analytic"};
inline constexpr DiagnosticOf<std::string, double, double> near_cache_break{
    "near-cache-break", Role::assumption,
    "these sizes are near a break of {0}, and real caches do not switch sharply: expect {1:.3g} to {2:.3g} "
    "cy/CL"};
inline constexpr DiagnosticOf<double> allocates_evaded{
    "allocates-evaded", Role::note,
    "write-allocate evasion saves {0:.3g} bytes per iteration from memory, which the traffic leaves out"};
inline constexpr DiagnosticOf<int, std::string> lowered_clock{
    "lowered-clock", Role::note,
    "its {0}-bit vectors lower the clock to {1}, and its cycles are of that clock"};

}  // namespace cyclecast::says
