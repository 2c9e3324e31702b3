#include "validation/wrapping/attended.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>

#include "engine/support/error.hpp"

namespace cyclecast {

// posix_spawn cannot have the child ended when we are.
Outcome run_attended(const std::vector<std::string>& arguments) {
  constexpr int cannot_execute = 126;  // As in a shell.
  const auto program = find_program(arguments.front());
  if (!program) throw InputError(arguments.front() + ": program not found; install it or give its full path");
  std::vector<char*> words;
  for (const std::string& argument : arguments) words.push_back(const_cast<char*>(argument.c_str()));
  words.push_back(nullptr);
  sigset_t none;
  sigemptyset(&none);

  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execvp(program->c_str(), words.data());
    _exit(cannot_execute);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

}  // namespace cyclecast
