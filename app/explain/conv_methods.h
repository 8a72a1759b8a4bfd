#pragma once

#include <string>

#include "driver/run_result.h"

namespace cimsim {

/// A paragraph that sets a run with Winograd or FFT convs against the same with direct ones, which
/// it simulates. Empty for a run that has none.
std::string explain_methods(const RunResult& result);

}  // namespace cimsim
