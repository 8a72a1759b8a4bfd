#pragma once

#include <optional>

#include "sim/timing/ddr/trace_file.h"

namespace cimsim {

/// Their lines are short, so the limit on a file's size alone would allow gigabytes of requests.
inline constexpr Count kMostRequestLines = 4'000'000;

/// Reads the traces of DRAMsim3 and Ramulator, in which a request is one burst. Nothing if the
/// first line is in none of their forms. Throws InputError.
std::optional<DdrTrace> read_request_trace(std::string_view text, const std::string& source,
                                           const DdrSpec& ddr, Arrivals arrivals);

}  // namespace cimsim
