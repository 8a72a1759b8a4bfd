#pragma once

#include <optional>

#include "mapper/graph/graph.h"

namespace cimsim {

/// The most experts that are idle for each one at work in this step. Nothing without experts.
std::optional<Count> idle_experts(const Graph& graph);

}  // namespace cimsim
