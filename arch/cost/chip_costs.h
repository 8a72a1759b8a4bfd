#pragma once

#include "arch/spec/arch.h"
#include "arch/spec/cost.h"

namespace cimsim {

/// Every cost of the chip: from the models, with the file's factors and overrides applied.
Costs derive_costs(const Arch& arch);

}  // namespace cimsim
