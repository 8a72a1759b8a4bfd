#pragma once

#include "app/cli/command.h"

namespace cimsim {

Subcommand run_command();
Subcommand compare_command();
Subcommand explain_command();
Subcommand verify_command();
Subcommand generate_command();
Subcommand accuracy_command();
Subcommand scenario_command();
Subcommand sweep_command();
Subcommand inspect_command();
Subcommand diff_command();
Subcommand import_command();
Subcommand dram_command();
Subcommand list_command();
Subcommand schema_command();

/// In the order of the help. The first is the default.
inline std::vector<Subcommand> subcommands() {
  return {// One network
          run_command(), compare_command(), explain_command(), verify_command(),
          // Built on runs
          generate_command(), accuracy_command(), scenario_command(), sweep_command(),
          // Files
          inspect_command(), diff_command(), import_command(), dram_command(), list_command(),
          schema_command()};
}

}  // namespace cimsim
