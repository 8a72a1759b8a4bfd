#pragma once

#include "mapper/graph/graph.h"

namespace cimsim {

/// Whether the network sums over this axis of an input, or mixes slices of it as a recurrence does.
/// Such an axis holds no separate samples, and so is no batch.
bool mixes_axis(const Graph& graph, TensorId input, int axis);

/// For a network that carries a state of this shape from step to step: the extent that its first
/// input shares with the state, but for the state's last axis, and that is not mixed. Else 1.
Count batch_of_recurrence(const Graph& graph, const Shape& state);

/// Sets the batch to 1, with a note, if it comes from an input's first axis that is mixed.
void disown_mixed_batch(Graph& graph);

}  // namespace cimsim
