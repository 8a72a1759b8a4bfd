#pragma once

#include "mapper/plan/planner.h"
#include "tests/properties/dice.h"

namespace cimsim {

PlanOptions random_options(Dice& dice);

/// Gives a plan's groups schedules that are legal, but neither good nor sure to fit.
void scramble(Dice& dice, const Storage& storage, const Chip& chip, Plan& plan);

}  // namespace cimsim
