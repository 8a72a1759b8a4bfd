#pragma once

#include <string>
#include <vector>

#include "driver/run.h"

namespace cimsim {

/// What a reader of the figures should know.
std::vector<std::string> run_warnings(const RunResult& result);

}  // namespace cimsim
