#pragma once

#include "mapper/plan/stage_cost.h"

namespace cimsim {

/// A copy or a further core must save this share of the time to be worth the writing of its
/// weights.
inline constexpr double kWorthwhileSaving = 0.02;

/// Places weights that pass through `slots` slots, `first_slot` and those after it, job by job. Of
/// the placements whose partial sums stay in the cores, or else of all, it takes the fastest.
Placement place_streamed(const MatrixTile& tile, Count first_slot, Count slots,
                         bool splits_reduction);

}  // namespace cimsim
