#pragma once

#include "arch/spec/arch.h"
#include "arch/spec/cost.h"

// A conventional systolic array in which the weights stand still. Each element has a register for
// its weight in each set, an 8-bit multiplier, an adder, and registers that hand its input and its
// sum on. The gates are those of a digital macro, and the registers those of a core's accumulator.

namespace cimsim {

/// Sets the parts of Cost::macro_cycle_energy, and Cost::cell_write. A cell is one bit of a weight.
void model_mac_array_energy(const MacroSpec& macro, const Technology& technology, Costs& costs);

/// Sets the parts of Cost::macro_area.
void model_mac_array_area(const MacroSpec& macro, const Technology& technology, Costs& costs);

}  // namespace cimsim
