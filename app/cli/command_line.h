#pragma once

#include <string>
#include <vector>

namespace cimsim {

/// Runs the sub-command that the words name, and returns its exit status. Errors pass through.
int run_command_line(std::vector<std::string> words);

}  // namespace cimsim
