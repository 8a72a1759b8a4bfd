#include "sim/accuracy/data/scored_output.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"

namespace cimsim {
namespace {

/// Null unless an operator of this type makes the tensor.
const Operator* made_by(const Graph& graph, const Tensor& tensor, std::string_view type) {
  if (tensor.producer == kNone || graph.op(tensor.producer).type != type) return nullptr;
  return &graph.op(tensor.producer);
}

bool holds_indices(const Graph& graph, TensorId id) {
  const Tensor& source = before_rearranging(graph, id);
  const Operator* topk = made_by(graph, source, "topk");
  if (topk != nullptr) return std::get<Count>(topk->attributes.at("indices")) != 0;
  return std::ranges::any_of(std::array{"argmax", "argmin", "nms"}, [&](const char* type) {
    return made_by(graph, source, type) != nullptr;
  });
}

/// A quantiser rounds, adds its zero-point and clips.
double zero_point_of(const Graph& graph, TensorId id) {
  const Operator* clip = made_by(graph, before_rearranging(graph, id), "clip");
  const Operator* add =
      clip != nullptr ? made_by(graph, before_rearranging(graph, clip->inputs[0]), "add") : nullptr;
  if (add == nullptr || !add->attributes.contains("value") ||
      made_by(graph, graph.tensor(add->inputs[0]), "round") == nullptr)
    return 0;
  return std::get<double>(add->attributes.at("value"));
}

/// The axis that has the columns of the contraction before the tensor, if that can be followed.
std::optional<int> axis_of_columns(const Graph& graph, TensorId id) {
  const int rank = graph.tensor(id).shape.rank();
  PerAxis<int> final_axes;
  for (int axis = 0; axis < rank; ++axis) final_axes.push_back(axis);
  while (graph.tensor(id).producer != kNone) {
    const Operator& op = graph.op(graph.tensor(id).producer);
    if (op.contraction)
      return op.contraction->column_axis == kNone
                 ? std::nullopt
                 : std::optional(final_axes[op.contraction->column_axis]);
    if (op.type == "transpose") {
      const PerAxis<int> later = final_axes;
      const auto& order = std::get<std::vector<Count>>(op.attributes.at("perm"));
      for (int axis = 0; axis < rank; ++axis)
        final_axes[static_cast<int>(order[to_index(axis)])] = later[axis];
    }
    const auto data = std::ranges::find_if(op.inputs, [&](TensorId input) {
      return !graph.tensor(input).is_constant() && graph.tensor(input).shape.rank() == rank;
    });
    if (data == op.inputs.end() || op.type == "reshape") break;
    id = *data;
  }
  return std::nullopt;
}

int class_axis_of(const Graph& graph, TensorId id, int first) {
  const Shape& shape = graph.tensor(id).shape;
  std::vector<int> axes;
  for (int axis = first; axis < shape.rank(); ++axis) {
    if (shape[axis] > 1) axes.push_back(axis);
  }
  if (axes.size() < 2) return axes.empty() ? shape.rank() - 1 : axes[0];
  const std::optional<int> columns = axis_of_columns(graph, id);
  if (columns && *columns >= first) return *columns;
  return shape.rank() - first >= 3 ? first : axes.back();
}

}  // namespace

std::vector<Count> sample_shape(const Graph& graph, const Tensor& tensor) {
  const bool starts_with_batch = tensor.shape[0] == graph.batch;
  if (!starts_with_batch && graph.batch > 1) {
    throw InputError(fmt::format(
        "{} is {}, and so does not start with the batch of {}; export the model with a batch of 1",
        excerpt(tensor.name), to_string(tensor.shape), graph.batch));
  }
  return {tensor.shape.begin() + (starts_with_batch ? 1 : 0), tensor.shape.end()};
}

const Tensor& before_rearranging(const Graph& graph, TensorId id) {
  while (graph.tensor(id).producer != kNone) {
    const Operator& op = graph.op(graph.tensor(id).producer);
    if (op.inputs.size() > 1 || (op.kind != OpKind::layout && op.type != "cast")) break;
    id = op.inputs[0];
  }
  return graph.tensor(id);
}

ScoredOutput::ScoredOutput(const Graph& graph) {
  const auto output = std::ranges::find_if_not(
      graph.outputs, [&](TensorId id) { return holds_indices(graph, id); });
  if (output == graph.outputs.end())
    throw InputError(
        "the model's outputs are indices, which have no error to measure; end it at its scores "
        "with --outputs");
  number = to_index(output - graph.outputs.begin());
  zero_point = zero_point_of(graph, *output);
  const Shape& shape = graph.tensor(*output).shape;
  const int first =
      shape.rank() - static_cast<int>(sample_shape(graph, graph.tensor(*output)).size());
  if (first == shape.rank()) return;
  class_axis = class_axis_of(graph, *output, first);
  classes = shape[class_axis];
  choices = elements(shape) / graph.batch / classes;
  for (int axis = class_axis + 1; axis < shape.rank(); ++axis) stride *= shape[axis];
}

}  // namespace cimsim
