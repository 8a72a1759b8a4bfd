#pragma once

#include <vector>

#include "mapper/graph/graph.h"

namespace cimsim {

/// For each tensor, its axes from the slowest to the fastest if it has bytes of its own.
std::vector<PerAxis<int>> own_orders(const Graph& graph);

/// For each operator, whether the graph allows it to be a view. That is final for a concat; the
/// others must also find their result among their input's addresses.
std::vector<bool> allowed_views(const Graph& graph, const std::vector<PerAxis<int>>& orders);

}  // namespace cimsim
