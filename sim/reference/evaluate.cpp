#include "sim/reference/evaluate.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "sim/reference/kernels.h"

namespace cimsim {
namespace {

bool takes_maximum(const Operator& op) {
  return op.type == "global_maxpool" || op.type == "reduce_max";
}
bool takes_minimum(const Operator& op) { return op.type == "reduce_min"; }
bool takes_mean(const Operator& op) {
  return op.type == "global_avgpool" || op.type == "reduce_mean";
}
bool is_conv(const Operator& op) { return op.type == "conv" || op.type == "conv_transpose"; }

}  // namespace

bool has_partial_sums(const Operator& op) {
  return op.kind == OpKind::contraction || takes_maximum(op) || takes_minimum(op) ||
         takes_mean(op) || op.type == "reduce_sum";
}

Count reduction_steps(const Graph& graph, const Operator& op) {
  const Call call{graph, op, {}};
  const Shape& x = call.input(0).shape;
  if (is_conv(op)) return elements(call.input(1).shape) / call.input(1).shape[0];
  if (op.kind == OpKind::contraction) {
    const bool transposed = call.is("matmul") && call.flag("transpose_a") && x.rank() > 1;
    return x[x.rank() - (transposed ? 2 : 1)];
  }
  const int axis = has_partial_sums(op) ? split_axis(call) : kNone;
  return axis == kNone ? 1 : x[axis];
}

Block empty_sums(const Graph& graph, const Operator& op, const Region& outputs) {
  double neutral = 0;
  if (takes_maximum(op)) neutral = -std::numeric_limits<double>::infinity();
  if (takes_minimum(op)) neutral = std::numeric_limits<double>::infinity();
  return {graph.tensor(op.output).name, outputs, neutral};
}

void accumulate(const Graph& graph, const Operator& op, Operands operands, Interval steps,
                Block& sums) {
  ensure(has_partial_sums(op), "this operator has no partial sums");
  if (steps.empty() || sums.values().empty()) return;
  ensure(steps.begin >= 0 && steps.end <= reduction_steps(graph, op),
         "steps lie outside their reduction");
  const Call call{graph, op, operands};
  if (op.kind == OpKind::contraction) {
    accumulate_contraction(call, steps, sums);
  } else {
    accumulate_reduction(call, steps, sums);
  }
}

double combine(const Operator& op, double a, double b) {
  if (op.kind == OpKind::contraction) return a + b;
  if (takes_maximum(op)) return larger(a, b);
  return takes_minimum(op) ? smaller(a, b) : a + b;
}

void combine(const Operator& op, const Block& part, Block& sums) {
  auto value = part.values().begin();
  for (const Count at : positions_of(sums, picks_of(part.region()))) {
    double& sum = sums.values()[static_cast<std::size_t>(at)];
    sum = combine(op, sum, *value++);
  }
}

void finish_sums(const Graph& graph, const Operator& op, Operands operands, Block& sums) {
  const Call call{graph, op, operands};
  if (takes_mean(op)) {
    const Count terms = elements(call.input(0).shape) / elements(call.result().shape);
    for (double& sum : sums.values()) sum /= static_cast<double>(terms);
  }
  if (op.kind == OpKind::contraction && call.flag("bias") && !sums.values().empty()) {
    const int axis = is_conv(op) ? 1 : sums.region().rank() - 1;
    std::ranges::transform(sums.values(), call.along(2, axis, sums.region()), sums.values().begin(),
                           std::plus());
  }
}

Block evaluate(const Graph& graph, const Operator& op, Operands operands, const Region& outputs) {
  const Call call{graph, op, operands};
  if (elements(outputs) == 0) return {call.result().name, outputs};
  if (has_partial_sums(op)) {
    Block sums = empty_sums(graph, op, outputs);
    accumulate(graph, op, operands, {0, reduction_steps(graph, op)}, sums);
    finish_sums(graph, op, operands, sums);
    return sums;
  }
  if (op.kind == OpKind::elementwise) return evaluate_elementwise(call, outputs);
  if (op.kind == OpKind::window) return evaluate_window(call, outputs);
  if (op.kind == OpKind::reduction) return evaluate_reduction(call, outputs);
  return evaluate_layout(call, outputs);
}

}  // namespace cimsim
