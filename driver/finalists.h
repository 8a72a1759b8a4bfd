#pragma once

#include <memory>
#include <optional>

#include "driver/run_options.h"
#include "driver/simulation.h"

namespace cimsim {

/// A plan that may be the run's.
struct Finalist {
  /// `storage` and `chip` must outlive it.
  Finalist(const Storage& storage, const Chip& chip, Plan plan);

  std::shared_ptr<const MappedNetwork> network;
  std::vector<GroupEstimate> estimates;
  std::optional<Counters> counters;  ///< if it had to be simulated
};

/// On a small network the estimate's errors do not average out, and a fixed mode's plan may run
/// better than the one that `auto` found. So those that come close are simulated too, and the best
/// that does not spill is returned. In every other case that is `found`.
Finalist best_finalist(Finalist found, const RunOptions& options);

}  // namespace cimsim
