#include "driver/generation/expert_use.h"

#include <algorithm>

namespace cimsim {

std::optional<Count> idle_experts(const Graph& graph) {
  std::optional<Count> most;
  for (const Operator& op : graph.ops) {
    if (!op.attributes.contains("routed_from")) continue;
    for (const TensorId input : op.inputs)
      most = std::max(most.value_or(0), graph.tensor(input).idle_copies);
  }
  return most;
}

}  // namespace cimsim
