#pragma once

#include "app/run/inputs.h"

namespace cimsim {

/// On a small network the estimate's errors do not average out, and a fixed mode's plan may run
/// better than the one that `auto` found. So those that come close are simulated too, and the best
/// that does not spill is returned. In every other case that is `found`.
Plan run_off(const Storage& storage, const RunInputs& inputs, Plan found);

}  // namespace cimsim
