#pragma once

#include "common/units.h"

namespace cimsim {

/// Equal runs of consecutive bytes in DDR. Run i starts at address + i × stride.
struct StridedRuns {
  Count address = 0;
  Bytes run;
  Count runs = 1;
  Count stride = 0;

  Bytes bytes() const { return run * runs; }
  friend bool operator==(const StridedRuns&, const StridedRuns&) = default;
};

}  // namespace cimsim
