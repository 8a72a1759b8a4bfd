#pragma once

#include "arch/cost/chip.h"
#include "mapper/group/dataflow.h"

namespace cimsim {

/// Throws InputError unless each replica gets a core.
void check_replicas(const Chip& chip, Count replicas);

/// Throws UnmappableError if the network cannot run on the chip, whatever the plan: a weight is
/// wider than a macro, a row exceeds the SRAM, or the tensors that last exceed the DDR.
void check_mappable(const Dataflow& flow, const Chip& chip);

/// Throws UnmappableError: the operator's smallest step needs more than the SRAM.
[[noreturn]] void refuse_step(const Operator& op, Bits need, Bits capacity);

/// For each of the storage's areas, whether it holds an input, a constant, state or an output.
std::vector<bool> lasting_areas(const Dataflow& flow);
/// Of those areas together.
Bytes lasting_size(const Dataflow& flow);

}  // namespace cimsim
