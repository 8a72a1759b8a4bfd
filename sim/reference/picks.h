#pragma once

#include <vector>

#include "sim/reference/block.h"

namespace cimsim {

/// Some indices of each of a tensor's axes. It stands for all their combinations, row-major.
using Picks = std::vector<std::vector<Count>>;

std::vector<Count> indices_of(const Range& range);
Picks picks_of(const Region& region);

/// Every sum of one term from each list, row-major.
std::vector<Count> outer_sums(const std::vector<std::vector<Count>>& terms);

/// The picked elements' positions in the block's values.
std::vector<Count> positions_of(const Block& block, Picks picks);
std::vector<double> values_of(const Block& block, Picks picks);

}  // namespace cimsim
