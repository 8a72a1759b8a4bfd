#pragma once

#include <vector>

#include "common/csv.h"
#include "sim/timing/ddr/replay.h"

namespace cimsim {

/// A few short lines could otherwise ask for years of simulation.
inline constexpr Count kMostTraceBursts = 10'000'000'000;

struct DdrTrace {
  std::vector<DdrAccess> accesses;
  /// For the user: what the file holds that has no effect.
  std::vector<std::string> notes;
};

/// Reads a DDR trace whose addresses must lie within the DDR. `source` names it in messages.
/// Throws InputError.
DdrTrace read_ddr_trace(CsvReader csv, const std::string& source, const DdrSpec& ddr);

}  // namespace cimsim
