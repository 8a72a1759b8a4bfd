#pragma once

#include <vector>

#include "tools/macro_validation/silicon.h"

namespace cimsim {

/// Modelled over measured, for each point that has the measurement.
struct Ratios {
  std::vector<double> tops_per_w;
  std::vector<double> throughput;  ///< from TOPS, or else from the cycle time
  std::vector<double> area;
  std::vector<double> tops_per_mm2;
};

/// Through Chip, as `cimsim inspect` does, with each macro at its shortest modelled cycle.
Ratios compare_with_silicon(const SiliconPoints& points);

SiliconPoints without_factors(SiliconPoints points);

}  // namespace cimsim
