#pragma once

#include "arch/spec/arch.h"
#include "arch/spec/cost.h"

namespace cimsim {

/// Every cost of the chip, for each kind of core: from the models, with the file's factors and
/// overrides applied. Those of the shared parts are the same in all.
std::vector<Costs> derive_costs(const Arch& arch);

}  // namespace cimsim
