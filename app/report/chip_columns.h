#pragma once

#include "app/report/table.h"
#include "arch/cost/chip.h"

namespace cimsim {

/// What most often tells the chips of two runs apart.
void add_chip_in_brief(Row& row, const Chip& chip);

}  // namespace cimsim
