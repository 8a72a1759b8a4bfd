#pragma once

#include "mapper/graph/graph.h"

namespace cimsim {

/// Whether the network sums over the first axis of its first input, or mixes slices of it as a
/// recurrence does. Such an axis holds no separate samples, and so is no batch.
bool mixes_first_axis(const Graph& graph);

/// Sets the batch to 1, with a note, if it is the extent of such an axis.
void disown_mixed_batch(Graph& graph);

}  // namespace cimsim
