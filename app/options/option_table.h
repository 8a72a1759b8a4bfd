#pragma once

#include "app/options/run_option.h"

namespace cimsim {

const std::vector<RunOption>& run_option_table();

}  // namespace cimsim
