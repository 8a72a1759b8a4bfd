#pragma once

#include "mapper/placement/stage_cost.h"

namespace cimsim {

/// A copy or a further core must save this share of the time to be worth the writing of its
/// weights.
inline constexpr double kWorthwhileSaving = 0.02;

/// Places rotating weights: those whose jobs take turns in `slots` slots, from `first_slot` on.
/// It takes the fastest placement whose partial sums stay in the cores. If there is none, it takes
/// the fastest of all.
Placement place_rotating(const MatrixTile& tile, Count first_slot, Count slots,
                         bool splits_reduction);

}  // namespace cimsim
