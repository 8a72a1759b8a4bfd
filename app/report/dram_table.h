#pragma once

#include <span>
#include <string>

#include "app/report/table.h"
#include "arch/cost/chip.h"
#include "sim/timing/ddr/replay.h"

namespace cimsim {

/// The summary of `cimsim dram`. `trace` names the file that held the accesses.
Table dram_table(const Chip& chip, const std::string& trace, std::span<const DdrAccess> accesses,
                 const DdrReplay& result);

}  // namespace cimsim
