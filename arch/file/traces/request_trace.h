#pragma once

#include <string>

#include "arch/file/traces/trace_file.h"

namespace cimsim {

/// Their lines are short, so the limit on a file's size alone would allow gigabytes of requests.
inline constexpr Count kMostRequestLines = 4'000'000;

/// Reads a trace of DRAMsim3 or Ramulator, in which a request is one burst, or else one of cimsim's
/// own. Throws InputError.
DdrTrace read_any_trace(std::string text, const std::string& source, const DdrSpec& ddr,
                        Arrivals arrivals);

}  // namespace cimsim
