#pragma once

#include "arch/chip.h"
#include "mapper/graph/storage.h"
#include "mapper/plan/plan.h"

namespace cimsim {

/// One inference's program has at least this many commands, if it has `room` in the SRAM. It is
/// counted in closed form, so that a program that is too long can be refused before it runs.
double least_commands(const Storage& storage, const Chip& chip, const Plan& plan, Bits room);

}  // namespace cimsim
