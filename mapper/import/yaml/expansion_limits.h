#pragma once

#include "mapper/import/yaml/blocks.h"

namespace cimsim {

/// Refuses a list of operators that expands beyond the limits, before anything is built.
void check_expansion(const Definitions& definitions, const YamlNode& ops);

/// Refuses a file that writes out too many operators, before it is parsed, which takes seconds.
void check_written_operators(std::string_view yaml, const std::string& source);

}  // namespace cimsim
