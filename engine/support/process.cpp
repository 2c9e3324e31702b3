// LLVM's launcher cannot give a child its own process group or working folder, and its time limit is a
// process-wide alarm, so this uses posix_spawn.
#include "engine/support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <utility>

#include "engine/support/error.hpp"
#include "engine/support/interrupt.hpp"

namespace cyclecast {
namespace {

using Clock = std::chrono::steady_clock;

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  }
  ~Pipe() {
    close(ends_[0]);
    close_writing_end();
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  [[nodiscard]] int reading_end() const { return ends_[0]; }
  [[nodiscard]] int writing_end() const { return ends_[1]; }
  void close_writing_end() {
    if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
  }

 private:
  std::array<int, 2> ends_{};
};

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const auto& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& additions) {
  std::vector<std::string> all = additions;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view prefix(*entry, std::strcspn(*entry, "=") + 1);
    if (std::ranges::none_of(additions, [&](const auto& added) { return added.starts_with(prefix); })) {
      all.emplace_back(*entry);
    }
  }
  return all;
}

pid_t start(const Command& command, const Pipe& output, const Pipe& errors) {
  const auto program = find_program(command.arguments.front());
  if (!program) {
    throw InputError(command.arguments.front() + ": program not found; install it or give its full path");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.writing_end(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.writing_end(), STDERR_FILENO);
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  const auto environment = environment_with(command.environment);
  pid_t child = 0;
  const std::scoped_lock lock(leftovers().mutex);
  const int error = posix_spawn(&child, program->c_str(), &actions, &attributes,
                                c_strings(command.arguments).data(), c_strings(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0)
    throw InputError(fmt::format("{}: cannot start: {}", program->string(), std::strerror(error)));
  leftovers().process_groups.insert(child);
  return child;
}

// Leaves the child unreaped, so that its group's number stays taken.
bool has_exited(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

// Reads until the child has exited and nothing more is waiting, since its own children may keep the pipes
// open. False if the deadline came first.
bool collect(pid_t child, const Pipe& output, const Pipe& errors, Clock::time_point deadline,
             Outcome& outcome) {
  constexpr std::size_t most_kept = 1U << 30;
  constexpr long nanoseconds_while_open = 20'000'000, nanoseconds_once_closed = 100'000;
  std::array<pollfd, 2> pipes{{{output.reading_end(), POLLIN, 0}, {errors.reading_end(), POLLIN, 0}}};
  const std::array texts{&outcome.output, &outcome.errors};
  std::array<char, 1 << 16> chunk;
  while (Clock::now() < deadline) {
    const bool exited = has_exited(child), open = pipes[0].fd >= 0 || pipes[1].fd >= 0;
    if (exited) kill(-child, SIGKILL);
    const timespec patience{.tv_nsec = exited ? 0 : open ? nanoseconds_while_open : nanoseconds_once_closed};
    const int ready = ppoll(pipes.data(), pipes.size(), &patience, nullptr);
    if (ready == 0 && exited) return true;
    for (std::size_t i = 0; i < pipes.size() && ready > 0; ++i) {
      if (pipes[i].revents == 0) continue;
      const auto count = read(pipes[i].fd, chunk.data(), chunk.size());
      if (count <= 0) pipes[i].fd = -1;
      if (count > 0 && texts[i]->size() < most_kept) texts[i]->append(chunk.data(), count);
    }
  }
  return false;
}

}  // namespace

std::optional<std::filesystem::path> find_program(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto found = llvm::sys::findProgramByName(name);
  if (!found || !llvm::sys::fs::can_execute(*found)) return std::nullopt;
  return std::filesystem::absolute(*found);
}

Outcome run(const Command& command) {
  Pipe output, errors;
  const pid_t child = start(command, output, errors);
  output.close_writing_end();
  errors.close_writing_end();
  const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                           std::chrono::duration<double>(command.time_limit.value));
  Outcome outcome;
  outcome.timed_out = !collect(child, output, errors, deadline, outcome);

  const std::scoped_lock lock(leftovers().mutex);
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  leftovers().process_groups.erase(child);
  if (WIFEXITED(status)) outcome.status = WEXITSTATUS(status);
  if (WIFSIGNALED(status) && !outcome.timed_out) outcome.signal = WTERMSIG(status);
  return outcome;
}

}  // namespace cyclecast
