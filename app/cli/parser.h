#pragma once

#include "app/cli/command.h"

namespace cimsim {

/// Nothing if help was asked for. Throws InputError for a word that the command does not take.
std::optional<Arguments> parse_arguments(const Subcommand& command, std::vector<std::string> words);

}  // namespace cimsim
