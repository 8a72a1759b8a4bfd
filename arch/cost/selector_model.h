#pragma once

#include "arch/spec/arch.h"
#include "arch/spec/cost.h"

namespace cimsim {

/// Adds what `macro.structured_sparsity` takes to a macro's costs: for each stored weight an index
/// and a selector that picks its input, and a driver for each further input.
void add_selectors(const MacroSpec& macro, const Technology& technology, Costs& costs);

}  // namespace cimsim
