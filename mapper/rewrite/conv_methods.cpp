#include "mapper/rewrite/conv_methods.h"

#include <algorithm>
#include <tuple>

#include "mapper/graph/conv_transform.h"
#include "mapper/graph/finishing.h"
#include "mapper/graph/operators/inference.h"
#include "mapper/graph/operators/types.h"
#include "mapper/rewrite/transform_costs.h"

namespace cimsim {
namespace {

constexpr Count kLargestPatch = 1024;

const std::vector<Count>& numbers_of(const Operator& conv, const std::string& name) {
  return std::get<std::vector<Count>>(conv.attributes.at(name));
}

Shape spatial_axes(const Shape& shape) {
  Shape spatial;
  for (int axis = 2; axis < shape.rank(); ++axis) spatial.push_back(shape[axis]);
  return spatial;
}

ConvTransform transform_for(const Graph& graph, const Operator& conv, ConvMethod method) {
  return ConvTransform::of_conv(method, spatial_axes(graph.tensor(conv.inputs[1]).shape),
                                spatial_axes(graph.tensor(conv.output).shape));
}

std::string part_name(const Operator& conv, ConvMethod method, const std::string& part) {
  return conv.name + "." + method_name(method) + "_" + part;
}

/// Appends the operators that stand for one conv.
class ConvRewriter {
 public:
  /// By the filters that they were made of, and the method and size of their transform.
  using Matrices = std::map<std::tuple<TensorId, ConvMethod, std::string>, TensorId>;

  ConvRewriter(Graph& graph, const Operator& conv, ConvMethod method)
      : graph_(graph),
        conv_(conv),
        transform_(transform_for(graph, conv, method)),
        costs_(costs_of(transform_)),
        input_(graph.tensor(conv.inputs[0]).shape),
        output_(graph.tensor(conv.output).shape) {}

  void rewrite(Matrices& matrices) {
    const TensorId points = add_input_transform();
    const auto [matrix, is_new] =
        matrices.try_emplace({conv_.inputs[1], transform_.method, to_string(transform_.tile)});
    if (is_new) matrix->second = add_matrices();
    add_output_transform(add_products(points, matrix->second));
  }

 private:
  TensorId add_tensor(Tensor tensor) {
    if (const auto problem = shape_problem(tensor.shape))
      throw InputError("the shape of " + tensor.name + " " + *problem);
    graph_.tensors.push_back(std::move(tensor));
    return static_cast<TensorId>(graph_.tensors.size()) - 1;
  }

  Operator transform_of(std::string_view type, TensorId data, Count operations) const {
    return {.type = std::string(type),
            .attributes = transform_.attributes(),
            .inputs = {data},
            .kind = OpKind::window,
            .vector_operations = operations};
  }

  TensorId add_operator(Operator op, TensorId result) {
    const Shape& shape = graph_.tensor(result).shape;
    op.name = graph_.tensor(result).name;
    op.output = result;
    if (op.whole_axes.rank() == 0) op.whole_axes = PerAxis<bool>(shape.rank(), false);
    for (std::size_t i = 0; i < op.inputs.size(); ++i)
      simplify_unit_axes(op.access[i], graph_.tensor(op.inputs[i]).shape, shape);
    graph_.ops.push_back(std::move(op));
    return result;
  }

  TensorId add_input_transform() {
    Operator op = transform_of(kInputTransform, conv_.inputs[0], costs_.input_operations);
    const std::vector<Count>& pad = numbers_of(conv_, "pad");
    const int spatial = transform_.tile.rank();
    // Points come first, so that a tile of the products can keep to few matrices.
    Shape shape{elements(transform_.points()), input_[0]};
    Access access{AxisMap::follows(1), AxisMap::follows(spatial + 3)};
    for (int axis = 0; axis < spatial; ++axis) {
      shape.push_back(ceil_div(output_[axis + 2], transform_.tile[axis]));
      access.push_back({.source = axis + 2,
                        .stride = transform_.tile[axis],
                        .first = -pad[to_index(axis)],
                        .last = transform_.patch()[axis] - 1 - pad[to_index(axis)]});
    }
    shape.push_back(transform_.parts());
    shape.push_back(input_[1]);
    op.attributes["pad"] = pad;
    op.access = {access};
    op.reads_channels_last = true;
    // A tile's points share their additions.
    op.whole_axes = PerAxis<bool>(shape.rank(), false);
    op.whole_axes[0] = op.whole_axes[spatial + 2] = true;
    return add_operator(
        std::move(op),
        add_tensor({.name = part_name(conv_, transform_.method, "input"),
                    .shape = shape,
                    .bits = graph_.tensor(conv_.inputs[0]).bits + costs_.input_growth}));
  }

  TensorId add_matrices() {
    const Tensor& filters = graph_.tensor(conv_.inputs[1]);
    Shape shape(output_.rank(), 1);
    shape[0] = elements(transform_.points());
    shape.push_back(input_[1]);
    shape.push_back(output_[1] * transform_.parts());
    // Shared filters may have FFTs of several sizes, which a mapping file must tell apart.
    const std::string size = transform_.is_fft() ? "_" + to_string(transform_.patch()) : "";
    return add_tensor({.name = filters.name + "." + method_name(transform_.method) + size,
                       .shape = shape,
                       .bits = filters.bits + costs_.weight_growth,
                       .role = TensorRole::weight,
                       .transform_of = conv_.inputs[1]});
  }

  TensorId add_products(TensorId points, TensorId matrices) {
    const OperatorSpec spec{products_name(conv_, transform_.method), "matmul", {points, matrices}};
    Inference product(graph_, spec);
    product.op.inputs = spec.inputs;
    product.op.contraction->nominal_macs = macs(conv_);
    return add_operator(
        std::move(product.op),
        add_tensor({.name = spec.name,
                    .shape = product.output,
                    .bits = graph_.tensor(conv_.output).bits + costs_.product_growth}));
  }

  void add_output_transform(TensorId products) {
    Operator op = transform_of(kOutputTransform, products, costs_.output_operations);
    const Count parts = transform_.parts();
    Access access{AxisMap::all(elements(transform_.points())), AxisMap::follows(0)};
    op.shared_block = {1, 1};
    for (int axis = 0; axis < transform_.tile.rank(); ++axis) {
      access.push_back({.source = axis + 2, .divisor = transform_.tile[axis]});
      op.shared_block.push_back(transform_.tile[axis]);
    }
    access.push_back(AxisMap::all(parts));
    access.push_back({.source = 1, .block = parts});
    op.access = {access};
    op.channels_last = true;
    if (const int bias = conv_.contraction->bias; bias != kNone) {
      op.inputs.push_back(conv_.inputs[to_index(bias)]);
      op.access.push_back(conv_.access[to_index(bias)]);
      op.vector_operations += kSimpleStep;
    }
    add_operator(std::move(op), conv_.output);
  }

  Graph& graph_;
  const Operator& conv_;
  ConvTransform transform_;
  TransformCosts costs_;
  Shape input_;
  Shape output_;
};

std::optional<std::string> misfit_of_transform(const Graph& graph, const Operator& conv,
                                               ConvMethod method) {
  const ConvTransform transform = transform_for(graph, conv, method);
  if (elements(transform.patch()) > kLargestPatch)
    return "needs a kernel whose transform has at most " + std::to_string(kLargestPatch) +
           " points";
  const Count widest =
      std::max({graph.tensor(conv.inputs[0]).bits, graph.tensor(conv.inputs[1]).bits,
                graph.tensor(conv.output).bits});
  const TransformCosts costs = costs_of(transform);
  if (widest + std::max(costs.product_growth, costs.weight_growth) > kMaxElementBits)
    return "needs widths that can grow within " + std::to_string(kMaxElementBits) + " bits";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> misfit(const Graph& graph, const Operator& conv, ConvMethod method) {
  const auto are_ones = [&conv](const std::string& name) {
    return std::ranges::max(numbers_of(conv, name)) == 1;
  };
  const Tensor& filters = graph.tensor(conv.inputs[1]);
  if (method != ConvMethod::fft && numbers_of(conv, "kernel") != std::vector<Count>{3, 3})
    return "needs a 3x3 kernel";
  if (are_ones("kernel")) return "needs a kernel of more than one tap";
  if (!are_ones("stride")) return "needs a stride of 1";
  if (!are_ones("dilation")) return "needs a dilation of 1";
  if (conv.contraction->groups > 1) return "needs a conv without groups";
  if (!filters.is_constant() || filters.lookup) return "needs constant filters";
  if (!filters.sparsity.is_dense()) return "would fill in the zeros of sparse weights";
  return misfit_of_transform(graph, conv, method);
}

std::string products_name(const Operator& conv, ConvMethod method) {
  return part_name(conv, method, "products");
}

Graph with_methods(std::shared_ptr<const Graph> written, const ConvMethods& methods) {
  Graph graph = *written;
  graph.has_open_methods = false;
  if (methods.empty()) return graph;
  graph.ops.clear();
  ConvRewriter::Matrices matrices;
  for (OpId id = 0; id < written->op_count(); ++id) {
    if (const auto method = methods.find(id); method != methods.end()) {
      ConvRewriter(graph, written->op(id), method->second).rewrite(matrices);
    } else {
      graph.ops.push_back(written->op(id));
    }
  }
  graph.original = std::move(written);
  renumber(graph);
  link_consumers(graph);
  return graph;
}

Graph lone_operator(const Graph& graph, OpId id) {
  Graph lone{.ops = {graph.op(id)}, .batch = graph.batch};
  Operator& op = lone.ops.front();
  const auto take = [&](TensorId& tensor) -> Tensor& {
    const Tensor& source = graph.tensor(tensor);
    tensor = static_cast<TensorId>(lone.tensors.size());
    return lone.tensors.emplace_back(Tensor{.name = source.name,
                                            .shape = source.shape,
                                            .bits = source.bits,
                                            .role = source.role,
                                            .sparsity = source.sparsity});
  };
  for (TensorId& input : op.inputs) {
    Tensor& tensor = take(input);
    if (tensor.is_constant()) continue;
    tensor.role = TensorRole::input;
    lone.inputs.push_back(input);
  }
  Tensor& result = take(op.output);
  result.role = TensorRole::activation;
  result.is_output = true;
  lone.outputs = {op.output};
  renumber(lone);
  link_consumers(lone);
  return lone;
}

}  // namespace cimsim
