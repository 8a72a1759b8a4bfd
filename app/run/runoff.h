#pragma once

#include <optional>

#include "app/run/inputs.h"
#include "sim/timing/counters.h"

namespace cimsim {

struct Winner {
  Plan plan;
  std::optional<Counters> counters;  ///< if it had to be simulated
};

/// On a small network the estimate's errors do not average out, and a fixed mode's plan may run
/// better than the one that `auto` found. So those that come close are simulated too, and the best
/// that does not spill is returned. In every other case that is `found`.
Winner run_off(const Storage& storage, const RunInputs& inputs, Plan found);

}  // namespace cimsim
