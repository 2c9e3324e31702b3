#include <unistd.h>

#include <cstdio>
#include <iostream>

#include "cli/parser.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "cli/vocabulary.hpp"
#include "engine/support/error.hpp"
#include "engine/support/interrupt.hpp"

namespace cyclecast::cli {
namespace {

ExitStatus fail(ExitStatus status, std::string_view message) {
  std::cerr << output_style(STDERR_FILENO).warning("cyclecast:") << ' ' << message << '\n';
  return status;
}

ExitStatus run_program(std::vector<std::string> words) {
  const std::vector<Subcommand> subcommands{
      predict_command(),  compare_command(), sweep_command(),     advise_command(),
      machines_command(), measure_command(), calibrate_command(), validate_command(),
      score_command(),    wrap_command(),    record_command(),
  };
  try {
    const ExitStatus status = dispatch(subcommands, std::move(words));
    if (std::cout.flush() && std::fflush(stdout) == 0) return status;
    end_if_pipe_closed();
    return fail(bad_input, "cannot write the output; check its disk's free space");
  } catch (const InputError& error) {  // In flags even for a workload, as it may quote one that was typed.
    return fail(bad_input, error.phrase.text(flag_words));
  } catch (const Unsupported& error) {
    return fail(incomplete, error.phrase.text(flag_words));
  } catch (const std::bad_alloc&) {
    return fail(incomplete, "out of memory; try a smaller input");
  } catch (const std::exception& error) {
    return fail(incomplete, std::string("internal error, please report it: ") + error.what());
  }
}

}  // namespace
}  // namespace cyclecast::cli

int main(int argc, char** argv) {
  cyclecast::clean_up_on_interrupt();
  return cyclecast::cli::run_program({argv + 1, argv + argc});
}
