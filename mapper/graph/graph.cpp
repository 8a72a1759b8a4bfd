#include "mapper/graph/graph.h"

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

Count weight_elements(const Graph& graph) {
  Count total = 0;
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.role == TensorRole::weight) total = checked_add(total, elements(tensor.shape));
  }
  return total;
}

}  // namespace cimsim
