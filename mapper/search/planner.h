#pragma once

#include "mapper/search/search_space.h"

namespace cimsim {

/// The plan of the space whose estimate is best for the objective. Throws InputError if a mapping
/// file has left some group no schedule.
Plan best_plan(const Dataflow& flow, const Chip& chip, const SearchSpace& space,
               Objective objective);

}  // namespace cimsim
