#pragma once

#include "app/options/run_option.h"

namespace cimsim {

/// The part of the table of options that only `accuracy` reads.
std::vector<RunOption> accuracy_option_table();

}  // namespace cimsim
