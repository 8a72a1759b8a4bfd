#pragma once

#include <vector>

#include "arch/spec/ddr_access.h"
#include "arch/spec/ddr_spec.h"
#include "common/csv.h"

namespace cimsim {

/// A few short lines could otherwise ask for years of simulation.
inline constexpr Count kMostTraceBursts = 10'000'000'000;

/// The DDR is refreshed all the while, which takes time to simulate.
inline constexpr Seconds kLatestArrival{100};
inline constexpr const char* kArrivesTooLate =
    "the time exceeds the limit of 100 s; count from the start of the trace";
inline constexpr const char* kTimesIgnored =
    "its times are ignored, and each line is sent as soon as it can be; --timed keeps to them";

/// Whether lines wait for the times that the trace gives them. Under `timed` it must give some.
enum class Arrivals { at_once, timed, where_given };

struct DdrTrace {
  std::vector<DdrAccess> accesses;
  /// For the user: what the file holds that has no effect.
  std::vector<std::string> notes;
};

/// Reads a DDR trace whose addresses must lie within the DDR. `source` names it in messages.
/// Throws InputError.
DdrTrace read_ddr_trace(CsvReader csv, const std::string& source, const DdrSpec& ddr,
                        Arrivals arrivals = Arrivals::at_once);

}  // namespace cimsim
