#include "mapper/graph/graph.h"

#include <cmath>
#include <tuple>

namespace cimsim {

Count macs(const Operator& op) {
  if (!op.contraction) return 0;
  return checked_mul(elements(op.contraction->axis_work), op.contraction->reduction);
}

Count macs(const Graph& graph) {
  Count total = 0;
  for (const Operator& op : graph.ops) total = checked_add(total, macs(op));
  return total;
}

Count nominal_macs(const Operator& op) {
  return op.contraction ? op.contraction->nominal_macs.value_or(macs(op)) : 0;
}

Count nominal_macs(const Graph& graph) { return macs(graph.as_written()); }

bool uses_matrix_alike(const Operator& a, const Operator& b) {
  const auto use = [](const Operator& op) {
    const std::size_t input = to_index(op.contraction->stationary);
    return std::tie(op.inputs[input], op.access[input], op.type, op.attributes);
  };
  return use(a) == use(b);
}

Count weight_elements(const Graph& graph) {
  Count total = 0;
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.role != TensorRole::weight) continue;
    total = checked_add(total, checked_mul(elements(tensor.shape), 1 + tensor.idle_copies));
  }
  return total;
}

StateSizes state_sizes(const Graph& graph) {
  const auto size = [&](TensorId id) {
    const Tensor& tensor = graph.tensor(id);
    return Bits(tensor.role == TensorRole::state ? checked_mul(elements(tensor.shape), tensor.bits)
                                                 : 0);
  };
  StateSizes sizes;
  for (const TensorId id : graph.inputs) sizes.read += size(id);
  for (const TensorId id : graph.outputs) {
    sizes.written += size(id);
    const Operator& op = graph.op(graph.tensor(id).producer);
    if (size(id) == Bits(0) || !op.view || op.view->kind != View::Kind::concat) continue;
    for (const TensorId part : op.inputs) {
      if (graph.tensor(part).producer == kNone) sizes.written -= size(part);
    }
  }
  return sizes;
}

Count active_weight_elements(const Graph& graph) {
  double total = 0;
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.role == TensorRole::weight)
      total += static_cast<double>(elements(tensor.shape)) * tensor.token_share;
  }
  return std::llround(total);
}

}  // namespace cimsim
