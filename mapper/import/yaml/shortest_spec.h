#pragma once

#include <vector>

#include "mapper/graph/builder.h"

namespace cimsim {

/// The inputs as a workload names them: an embedding's table, not the rows that it fetches.
std::vector<TensorId> written_inputs(const Graph& graph, const Operator& op);

/// The type, inputs and attributes that give this operator, without those that go without saying.
/// It names at least `least_inputs`. Each omission is checked by inferring the operator again.
OperatorSpec shortest_spec(const Graph& graph, const Operator& op, std::size_t least_inputs);

}  // namespace cimsim
