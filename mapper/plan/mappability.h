#pragma once

#include "arch/chip.h"
#include "mapper/graph/storage.h"

namespace cimsim {

/// Throws UnmappableError for what no plan can overcome and is plain without one.
void check_mappable(const Storage& storage, const Chip& chip);

/// Throws UnmappableError: the operator's smallest step needs more than the SRAM.
[[noreturn]] void refuse_step(const Operator& op, Bits need, Bits capacity);

}  // namespace cimsim
