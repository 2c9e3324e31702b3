// The first thread keeps the call tree. The other members of its OpenMP teams only tally, and hand that over
// when the region ends.
#include "validation/probes/interface.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>

#include "validation/probes/trace.hpp"

// Weak, as most programs have no MPI. A handle is an int or a pointer, and both are passed alike.
extern "C" [[gnu::weak]] int PMPI_Type_size(std::intptr_t type, int* bytes);
extern "C" [[gnu::weak]] void pmpi_type_size_(const int* type, int* bytes, int* error);

namespace cyclecast::probes {
namespace {

struct Session {
  std::string file;
  pid_t owner = getpid();
  CallTree tree;
  std::atomic<bool> in_region = false;

  std::mutex mutex;  // For what follows.
  Process process;
  std::int32_t sites = 0;
  List<Tallies*> members;
};

struct Thread {
  CallTree* tree = nullptr;    // The first thread's only.
  Tallies* member = nullptr;   // Any other's, once it has joined a team.
  Tallies* tallies = nullptr;  // Null while a member is in a function that the first thread speaks for.
  std::int32_t last_call = 0;
};

Session* session = nullptr;  // Null unless the program is being recorded.
[[gnu::tls_model("initial-exec")]] constinit thread_local Thread this_thread;

void finish() {
  if (session->owner != getpid()) return;  // A forked child.
  const std::scoped_lock lock(session->mutex);
  session->process.stray_threads |= this_thread.tree == nullptr;
  if (this_thread.tree != nullptr) session->tree.unwind_to(0);
  this_thread = {};
  if (std::FILE* file = std::fopen(session->file.c_str(), "w")) {
    write_trace(file, session->process, session->tree.root());
    std::fclose(file);
  }
}

void start(const char* folder) {
  session = lasting<Session>();
  session->file = std::string(folder) + "/" + std::to_string(session->owner);
  // An empty trace tells of a process that did not reach its end.
  if (std::FILE* file = std::fopen(session->file.c_str(), "w")) std::fclose(file);
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);  // One fault for each small page, on any host.
  this_thread = {.tree = &session->tree, .tallies = &session->tree.tallies()};
  std::atexit(finish);
}

void notice_stray_thread() {
  if (session == nullptr || this_thread.member != nullptr) return;
  const std::scoped_lock lock(session->mutex);
  session->process.stray_threads = true;
}

void return_to(CallTree& tree, std::int32_t depth) {
  const bool was_in_region = tree.open_regions() > 0;
  tree.unwind_to(std::max(1, depth));
  if (!was_in_region || tree.open_regions() > 0) return;
  session->in_region = false;
  const std::scoped_lock lock(session->mutex);
  for (Tallies* member : session->members) member->move_to(tree.running_totals());
}

}  // namespace
}  // namespace cyclecast::probes

using namespace cyclecast::probes;

void cyclecast_wrap_the_linker_too(Unit* unit) {
  const char* folder = std::getenv(trace_variable);
  if (folder == nullptr) return;
  if (session == nullptr) start(folder);
  const std::scoped_lock lock(session->mutex);
  unit->first_site = std::exchange(session->sites, session->sites + unit->sites);
  const std::size_t bytes = std::strlen(unit->note) + 1;  // Copied, as a shared library may be unloaded.
  char* note = OwnAllocator<char>().allocate(bytes);
  session->process.units.push_back({static_cast<char*>(std::memcpy(note, unit->note, bytes))});
}

std::int32_t cyclecast_depth() { return this_thread.tree == nullptr ? 0 : this_thread.tree->depth(); }

std::int32_t cyclecast_enter(const Unit* unit, std::int32_t site, const void* function, const Path* paths,
                             std::int32_t path_count, const std::uint64_t* roots) {
  if (CallTree* tree = this_thread.tree) {
    tree->enter(unit->first_site + site, function, {paths, static_cast<std::size_t>(path_count)}, roots);
    return tree->depth();
  }
  notice_stray_thread();
  if (this_thread.tallies == nullptr) return 0;
  std::exchange(this_thread.tallies, nullptr)->count(this_thread.last_call);
  return 1;
}

void cyclecast_look(std::int32_t variable, const void* address, std::int32_t only_if_unset) {
  if (CallTree* tree = this_thread.tree) tree->look(variable, address, only_if_unset != 0);
}

void cyclecast_leave(std::int32_t depth) {
  if (CallTree* tree = this_thread.tree) return return_to(*tree, depth - 1);
  if (depth == 1) this_thread.tallies = this_thread.member;
}

void cyclecast_call(const Unit* unit, std::int32_t site, std::int32_t depth, const void* target,
                    CallKind kind) {
  this_thread.last_call = unit->first_site + site;
  if (CallTree* tree = this_thread.tree) {
    return_to(*tree, depth);
    tree->call(this_thread.last_call, target, kind);
    if (kind == CallKind::fork) session->in_region = true;
  }
}

void cyclecast_message(std::int64_t count, std::intptr_t type, std::int32_t from_fortran) {
  if (this_thread.tree == nullptr || count <= 0) return;
  int bytes = 0, error = 0;
  if (from_fortran != 0 && pmpi_type_size_ != nullptr) {
    const auto handle = static_cast<int>(type);
    pmpi_type_size_(&handle, &bytes, &error);
  } else if (from_fortran == 0 && PMPI_Type_size != nullptr) {
    PMPI_Type_size(type, &bytes);
  }
  this_thread.tree->send(count * bytes);
}

void cyclecast_return(std::int32_t depth) {
  if (CallTree* tree = this_thread.tree) return_to(*tree, depth);
}

void cyclecast_allocate(std::int64_t bytes) {
  if (Tallies* tallies = this_thread.tallies) tallies->allocate(bytes);
}

void cyclecast_release() {
  if (CallTree* tree = this_thread.tree) tree->release();
  if (Tallies* tallies = this_thread.tallies) tallies->release();
}

void cyclecast_join_team(std::int32_t threads) {
  if (session == nullptr || this_thread.member != nullptr || !session->in_region) return;
  const std::scoped_lock lock(session->mutex);
  session->process.threads = std::max(session->process.threads, threads);
  if (this_thread.tree != nullptr) return;
  this_thread.tallies = this_thread.member = session->members.emplace_back(lasting<Tallies>());
}

void cyclecast_work(std::int64_t operations) {
  if (Tallies* tallies = this_thread.tallies) return tallies->work(operations);
  notice_stray_thread();
}

void cyclecast_branch(const Unit* unit, std::int32_t site, std::int32_t outcome) {
  if (Tallies* tallies = this_thread.tallies; tallies != nullptr && outcome != undecided)
    tallies->branch(unit->first_site + site, outcome != 0);
}

void cyclecast_trips(const Unit* unit, std::int32_t site, std::int64_t trips) {
  if (Tallies* tallies = this_thread.tallies) tallies->trips(unit->first_site + site, trips);
}

void cyclecast_index(const Unit* unit, std::int32_t site, const void* address) {
  if (Tallies* tallies = this_thread.tallies)
    tallies->index(unit->first_site + site, std::bit_cast<std::uintptr_t>(address));
}
