#pragma once

#include "app/cli/command.h"

namespace cimsim {

/// What the scripts in completion/ offer for the last of `words`, which follow the program's name.
/// The first line is "files", "folders" or "words": what the shell adds by itself. Each other line
/// replaces what follows the last '=' of that word, and may have a tab and a description.
std::string completions(const std::vector<Subcommand>& commands, std::vector<std::string> words);

}  // namespace cimsim
