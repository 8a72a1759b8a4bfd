#pragma once

#include <vector>

#include "arch/chip.h"
#include "mapper/plan/group_graph.h"

// The tile sizes that the search tries, largest first. They do not depend on the SRAM's size.

namespace cimsim {

/// With all channels. The axes on which `fixed` is above zero have that size.
std::vector<Shape> position_tiles(const GroupGraph& group, const Shape& fixed);
/// Without the whole.
std::vector<Count> channel_tiles(const Chip& chip, const GroupGraph& group);
/// Likewise.
std::vector<Count> reduction_tiles(const Chip& chip, const GroupGraph& group);

}  // namespace cimsim
