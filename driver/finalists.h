#pragma once

#include <memory>
#include <optional>

#include "driver/inputs.h"
#include "driver/simulation.h"
#include "mapper/search/objective.h"

namespace cimsim {

class SharedWork;

/// A plan that may be the run's.
struct Finalist {
  /// `storage` and `chip` must outlive it.
  Finalist(const Storage& storage, const Chip& chip, Plan plan);

  /// Fills `counters`, unless that has been done.
  const Counters& simulate(Count command_limit, SharedWork* shared = nullptr);
  /// As simulated, which it must have been. A run that spills ranks after all that do not.
  Score score(const Criterion& criterion) const;

  std::shared_ptr<const MappedNetwork> network;
  std::vector<GroupEstimate> estimates;
  std::optional<Counters> counters;  ///< if it had to be simulated
};

/// Plans the run. A plan that the estimate ranks second may well run better than the first, so
/// those that come close are simulated too, as far as a budget of commands allows. For a small
/// network, so are the winners of the other objectives. `shared` must have been turned to `inputs`.
Finalist best_finalist(const Storage& storage, const RunInputs& inputs, const Criterion& criterion,
                       SharedWork* shared = nullptr);

}  // namespace cimsim
