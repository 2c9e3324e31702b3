// Why this host cannot run or time something.
#pragma once

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

template <class... Figures>
consteval DiagnosticOf<Figures...> obstacle(const char* name, const char* message, const char* cure = "") {
  return {{name, Role::unknown, message, cure}};
}

inline constexpr auto host_topology_unknown =
    obstacle("host-topology-unknown", "hwloc cannot read this machine's topology");
inline constexpr auto thread_not_pinned =
    obstacle<std::string>("thread-not-pinned", "cannot pin a thread to a core: {0}");
inline constexpr auto memory_refused =
    obstacle<std::size_t>("memory-refused", "the system refuses {0} MiB of memory", "use smaller sizes");
inline constexpr auto code_does_not_load =
    obstacle<std::string>("code-does-not-load", "cannot load the code: {0}");
inline constexpr auto symbol_not_loaded =
    obstacle<std::string>("symbol-not-loaded", "the loaded code does not define {0}");
inline constexpr auto loops_do_not_assemble =
    obstacle<std::string>("loops-do-not-assemble", "the generated loops do not assemble:\n{0}");

inline constexpr auto host_caches_unknown = obstacle(
    "host-caches-unknown", "the system does not report the sizes of its caches",
    "start from the nearest file that `<command machines>` lists, or describe the caches to hwloc with "
    "HWLOC_XMLFILE and HWLOC_THISSYSTEM=1");
inline constexpr auto no_room_to_calibrate = obstacle<std::string, std::string>(
    "no-room-to-calibrate", "calibrating needs {0} of free memory, and there is {1}", "free some");
inline constexpr auto openmp_does_not_build = obstacle<std::string>(
    "openmp-does-not-build", "clang cannot build OpenMP code", "install its runtime, libomp:\n{0}");
inline constexpr auto openmp_does_not_run =
    obstacle<int, std::string>("openmp-does-not-run", "OpenMP does not run on {0} cores: {1}");

inline constexpr auto loop_cannot_run_alone = obstacle<std::string_view>(
    "loop-cannot-run-alone", "{0}, so this loop cannot run by itself", "measure its source file");
inline constexpr auto function_not_linked =
    obstacle("function-not-linked", "the compiler left no code under its name", "make it a public function");
inline constexpr auto global_array_overrun = obstacle<std::string, std::string, std::string>(
    "global-array-overrun", "with these sizes it reaches {0} into {1}, which has {2}", "use smaller sizes");

}  // namespace cyclecast::says
