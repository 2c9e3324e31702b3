// Each is defined in the file of its name.
#pragma once

#include "cli/command.hpp"

namespace cyclecast::cli {

Subcommand predict_command();
Subcommand compare_command();
Subcommand sweep_command();
Subcommand advise_command();
Subcommand machines_command();
Subcommand measure_command();
Subcommand calibrate_command();
Subcommand validate_command();
Subcommand score_command();
Subcommand wrap_command();
Subcommand record_command();

}  // namespace cyclecast::cli
