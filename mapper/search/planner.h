#pragma once

#include "mapper/search/objective_search.h"

namespace cimsim {

/// Tries a few assignments within the space's limits, searches the groups under each, and returns
/// the plan whose estimate is best for the objective. `chip` is the whole chip, of which the plan
/// uses one replica's share. Throws InputError if a mapping file has left no plan.
EstimatedPlan best_plan(const Dataflow& flow, const Chip& chip, SearchSpace space,
                        Objective objective);

}  // namespace cimsim
