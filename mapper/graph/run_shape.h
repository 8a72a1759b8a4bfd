#pragma once

#include "common/units.h"

namespace cimsim {

/// The form of a transfer, wherever in the tensor it starts.
struct RunShape {
  Count runs = 1;
  Bytes run;     ///< the usual run
  Count stride;  ///< the usual distance between runs, in bytes

  friend bool operator==(const RunShape&, const RunShape&) = default;
};

}  // namespace cimsim
