#pragma once

#include "arch/actions.h"
#include "arch/arch.h"
#include "arch/cost.h"

namespace cimsim {

/// Every cost of the chip: from the models, with the file's factors and overrides applied.
Costs derive_costs(const Arch& arch);

/// What macros spend on computing, without writes and leakage.
Joules compute_energy(const MacroActions& actions, const Costs& costs);

/// Operations for each joule, in 10^12, of a full macro that never waits. Zero if no weight fits.
double peak_tops_per_watt(const MacroSpec& macro, const Costs& costs, Count activation_bits,
                          Count weight_bits);

}  // namespace cimsim
