#include "mapper/graph/batch_axis.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"

namespace cimsim {
namespace {

/// What has become of the input's axis in a tensor. Both are unset where it cannot be followed.
struct AxisTrace {
  int axis = kNone;
  std::optional<Count> slice_start;  ///< the tensor comes from this slice of the axis alone
};

/// Models scale by a whole batch's extremes, and their samples are samples still.
bool sums(const Operator& op) {
  return op.kind == OpKind::contraction ||
         (op.kind == OpKind::reduction && op.type != "reduce_max" && op.type != "reduce_min");
}

/// Nothing if the operator mixes the axis.
std::optional<AxisTrace> trace_through(const Graph& graph, const Operator& op,
                                       const std::vector<AxisTrace>& traces) {
  AxisTrace result;
  for (std::size_t input = 0; input < op.inputs.size(); ++input) {
    const AxisTrace& from = traces[to_index(op.inputs[input])];
    if (from.slice_start && op.type != "concat") {
      if (result.slice_start && result.slice_start != from.slice_start) return std::nullopt;
      result.slice_start = from.slice_start;
    }
    if (from.axis == kNone) continue;
    const int source = op.access[input][from.axis].source;
    const bool is_slice = op.view && op.view->kind == View::Kind::slice;
    if (is_slice && op.view->slice[from.axis].count == 1) {
      result.slice_start = op.view->slice[from.axis].start;
    } else if (source == AxisMap::kFixed || source == AxisMap::kReduction) {
      if (sums(op)) return std::nullopt;
    } else if (graph.tensor(op.output).shape[source] > 1) {
      result.axis = source;
    }
  }
  return result;
}

}  // namespace

bool mixes_axis(const Graph& graph, TensorId input, int axis) {
  if (graph.tensor(input).shape[axis] == 1) return false;
  std::vector<AxisTrace> traces(graph.tensors.size());
  traces[to_index(input)].axis = axis;
  for (const Operator& op : graph.ops) {
    const std::optional<AxisTrace> result = trace_through(graph, op, traces);
    if (!result) return true;
    traces[to_index(op.output)] = *result;
  }
  return false;
}

Count batch_of_recurrence(const Graph& graph, const Shape& state) {
  const TensorId input = graph.inputs.front();
  const Shape& shape = graph.tensor(input).shape;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const bool is_in_state = std::count(state.begin(), state.end() - 1, shape[axis]) > 0;
    if (shape[axis] > 1 && is_in_state && !mixes_axis(graph, input, axis)) return shape[axis];
  }
  return 1;
}

void disown_mixed_batch(Graph& graph) {
  const auto source = std::ranges::find(graph.inputs, graph.batch,
                                        [&](TensorId id) { return graph.tensor(id).shape[0]; });
  if (source == graph.inputs.end() || !mixes_axis(graph, *source, 0)) return;
  const Tensor& input = graph.tensor(*source);
  graph.batch = 1;
  graph.notes.push_back(
      fmt::format("the first axis of {} is summed over, so it is no batch; a run is one sample",
                  excerpt(input.name)));
}

}  // namespace cimsim
