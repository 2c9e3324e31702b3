// What a wrapped program calls. This library is linked into that program, and does nothing unless
// `cyclecast record` started it. It uses no other part of Cyclecast.
#pragma once

#include <array>
#include <cstdint>

namespace cyclecast::probes {

// Names the folder that each process writes its trace to.
constexpr const char* trace_variable = "CYCLECAST_TRACE";

// One for each wrapped source. Its functions, calls, branches, loops and accesses are its numbered sites.
struct Unit {
  const char* note;  // JSON that describes the source and each site; the trace repeats it.
  std::int32_t sites;
  std::int32_t first_site;  // Its sites' numbers in the whole program start here.
};

// How to read one of a function's sizes or arrays. Every member is a word, so that the IR can hold a list of
// them as plain numbers.
struct Path {
  enum Kind : std::int64_t { size, real, array };
  Kind kind = size;
  std::int64_t root = -1;      // Among the words that cyclecast_enter gets, or else ...
  std::int64_t variable = -1;  // ... the variable whose address cyclecast_look gets.
  std::int64_t steps = 0;      // Each replaces the value by what is stored that many bytes further on.
  std::array<std::int64_t, 8> offsets{};
  std::int64_t bytes = 8;
  std::int64_t shift = 0;  // Bits, for a member of an object that was passed in a register.
  // For the length of a std::vector: how far before this pointer its start is kept, and its elements' bytes.
  std::int64_t start_before = 0, element_bytes = 1;
};

enum class CallKind : std::int32_t {
  wrapped,
  relay,    // To a part of the caller, which makes calls in turn.
  unknown,  // To another object file, which may or may not be wrapped.
  fork      // Opens a parallel region.
};

constexpr std::int32_t all_inputs = -1;  // For cyclecast_look: what was read at the entry, once more.
constexpr std::int32_t undecided = 2;    // A test that leaves its condition to the next one.

}  // namespace cyclecast::probes

// A `depth` is that of the stack of calls while the function's own code runs. Passing it back drops the calls
// that an exception or a longjmp has left.
extern "C" {
// Its name is the cure for the error of a linker that does not find it.
void cyclecast_wrap_the_linker_too(cyclecast::probes::Unit* unit);

std::int32_t cyclecast_depth();
std::int32_t cyclecast_enter(const cyclecast::probes::Unit* unit, std::int32_t site, const void* function,
                             const cyclecast::probes::Path* paths, std::int32_t path_count,
                             const std::uint64_t* roots);
void cyclecast_look(std::int32_t variable, const void* address, std::int32_t only_if_unset);
void cyclecast_leave(std::int32_t depth);

void cyclecast_call(const cyclecast::probes::Unit* unit, std::int32_t site, std::int32_t depth,
                    const void* target, cyclecast::probes::CallKind kind);
void cyclecast_message(std::int64_t count, std::intptr_t type, std::int32_t from_fortran);
void cyclecast_return(std::int32_t depth);
void cyclecast_allocate(std::int64_t bytes);
void cyclecast_release();
void cyclecast_join_team(std::int32_t threads);

void cyclecast_work(std::int64_t operations);
void cyclecast_branch(const cyclecast::probes::Unit* unit, std::int32_t site, std::int32_t outcome);
void cyclecast_trips(const cyclecast::probes::Unit* unit, std::int32_t site, std::int64_t trips);
void cyclecast_index(const cyclecast::probes::Unit* unit, std::int32_t site, const void* address);
}
