#include "sim/accuracy/network.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "common/text.h"
#include "sim/reference/interpreter.h"
#include "sim/reference/kernels.h"

namespace cimsim {
namespace {

constexpr std::uint64_t kSeedOfConstants = 1;

std::vector<double> constant_values(const Graph& graph, TensorId id) {
  const Block block = SourceValues(graph, kSeedOfConstants).of(id);
  const auto is_finite = [](double x) { return std::abs(x) <= std::numeric_limits<float>::max(); };
  if (!std::ranges::all_of(block.values(), is_finite))
    throw InputError(fmt::format("{} holds NaN or infinity", excerpt(block.name())));
  return {block.values().begin(), block.values().end()};
}

/// That of the quantiser before the tensor, if nothing between them makes new values.
std::optional<Grid> stated_grid(const Graph& graph, TensorId id) {
  while (graph.tensor(id).producer != kNone) {
    const Call call{graph, graph.op(graph.tensor(id).producer), {}};
    if (call.is("quantise")) {
      constexpr double kWidest = 0x1p32;
      const auto bound = [&](const char* name) {
        return static_cast<Count>(std::clamp(call.real(name), -kWidest, kWidest));
      };
      return Grid{call.real("step"), std::min<Count>(bound("min"), 0),
                  std::max<Count>(bound("max"), 0)};
    }
    const bool rearranges = call.op.kind == OpKind::layout && !call.is("concat");
    const bool adds_zeros = call.is("pad") && call.real("value") == 0;
    if (!rearranges && !adds_zeros && !call.is("relu") && !call.is("maxpool") &&
        !call.is("global_maxpool"))
      break;
    id = call.op.inputs[0];
  }
  return std::nullopt;
}

/// The interpreter wraps any number into the table, which would hide data of the wrong kind.
void check_indices(const Call& call, const Block& indices) {
  const auto rows = static_cast<double>(call.integer("rows"));
  for (const double index : indices.values()) {
    if (index == std::floor(index) && index >= -rows && index < rows) continue;
    throw InputError(fmt::format("{} holds {}, but {} takes whole numbers below {}",
                                 excerpt(indices.name()), index, excerpt(call.op.name), rows));
  }
}

}  // namespace

Network::Network(const Graph& graph) : graph_(&graph), output_(graph) {
  if (weight_elements(graph) > kMostWeights) {
    throw InputError(
        fmt::format("{} has {} weights, and accuracy takes at most {}; use fewer layers",
                    excerpt(graph.name), weight_elements(graph), kMostWeights));
  }
  for (OpId id = 0; id < graph.op_count(); ++id) {
    if (graph.op(id).contraction) add_layer(id);
  }
}

void Network::add_layer(OpId id) {
  const Operator& op = graph_->op(id);
  const Contraction& matrix = *op.contraction;
  const TensorId moving = op.inputs[to_index(matrix.moving)];
  Layer layer{.op = id,
              .layout = MatrixLayout(*graph_, op),
              .held = op.inputs[to_index(matrix.stationary)]};
  layer.moving_grid = stated_grid(*graph_, moving);
  layer.held_grid = stated_grid(*graph_, layer.held);
  layer.output_count = elements(graph_->tensor(op.output).shape);
  layer.read_counts = layer.layout.read_counts(elements(graph_->tensor(moving).shape));
  layer.padding_reads = macs(op) / layer.layout.column_count() -
                        std::reduce(layer.read_counts.begin(), layer.read_counts.end());
  if (matrix.bias != kNone) layer.bias = constant_values(*graph_, op.inputs[to_index(matrix.bias)]);
  if (graph_->tensor(layer.held).is_constant()) {
    std::vector<double> factors = fold_norms(layer);
    const auto twin = std::ranges::find_if(layers_, [&](const Layer& other) {
      return other.held == layer.held && uses_matrix_alike(graph_->op(other.op), op) &&
             other.weights->column_factors == factors;
    });
    if (twin != layers_.end()) {
      layer.weights = twin->weights;
    } else {
      RealWeights weights =
          layer.matrices_of(constant_values(*graph_, layer.held), std::move(factors));
      weights.stated_steps = graph_->tensor(layer.held).steps;
      layer.weights = std::make_shared<const RealWeights>(std::move(weights));
    }
  }
  layer_numbers_[id] = layers_.size();
  layers_.push_back(std::move(layer));
}

/// Returns what they multiply each column by; nothing if they only shift.
std::vector<double> Network::fold_norms(Layer& layer) {
  const Operator& op = graph_->op(layer.op);
  std::vector<double> factors;
  const Tensor* result = &graph_->tensor(op.output);
  while (!result->is_output && result->consumers.size() == 1) {
    const Operator& next = graph_->op(result->consumers[0]);
    if (next.folds_along == kNone || next.folds_along != op.contraction->column_axis) break;
    const std::vector<double> shifts = constant_values(*graph_, next.inputs.back());
    layer.bias.resize(shifts.size());
    if (next.inputs.size() > 2) {
      const std::vector<double> scales = constant_values(*graph_, next.inputs[1]);
      factors.resize(scales.size(), 1);
      std::ranges::transform(factors, scales, factors.begin(), std::multiplies());
      std::ranges::transform(layer.bias, scales, layer.bias.begin(), std::multiplies());
    }
    std::ranges::transform(layer.bias, shifts, layer.bias.begin(), std::plus());
    folded_.insert(result->consumers[0]);
    result = &graph_->tensor(next.output);
  }
  return factors;
}

std::vector<double> Network::run(const Batch& batch, const Product& product) const {
  SourceValues sources(*graph_, kSeedOfConstants);
  for (const auto& [id, values] : batch.inputs) sources.give(id, values);
  const auto hook = [&](OpId id, const OperandGetter& operand) -> std::optional<Block> {
    const Call call{*graph_, graph_->op(id), {}};
    if (call.is("embedding")) check_indices(call, operand(0));
    if (folded_.contains(id)) return operand(0);
    if (!call.op.contraction) return std::nullopt;
    const std::size_t number = layer_numbers_.at(id);
    LayerOperands operands{operand(call.op.contraction->moving).values()};
    if (!layers_[number].weights) operands.held = operand(call.op.contraction->stationary).values();
    Block sums(call.result().name, to_region(whole(call.result().shape)),
               product(number, operands));
    layers_[number].add_bias(sums.values());
    return sums;
  };
  const std::vector<Block> outputs = interpret(*graph_, sources, {}, hook);
  const std::span<const double> codes = outputs[output_.number].values();
  std::vector<double> scores(codes.size());
  std::ranges::transform(codes, scores.begin(),
                         [this](double code) { return code - output_.zero_point; });
  return scores;
}

std::vector<double> Network::run_in_floats(const Batch& batch) const {
  return run(batch, [this](std::size_t layer, LayerOperands operands) {
    return layers_[layer].float_product(operands);
  });
}

// Activations that macros hold have a batch and heads besides their matrix.
const Tensor* weights_among_inputs(const Graph& graph) {
  for (const Operator& op : graph.ops) {
    if (!op.contraction) continue;
    const Tensor& held = before_rearranging(graph, op.inputs[to_index(op.contraction->stationary)]);
    if (held.role == TensorRole::input && (op.type.starts_with("conv") || held.shape.rank() <= 2))
      return &held;
  }
  return nullptr;
}

const Tensor* constant_without_values(const Graph& graph) {
  for (const Operator& op : graph.ops) {
    for (int input = 0; input < std::ssize(op.inputs); ++input) {
      // The weights already have their scales in them.
      if (op.contraction && input == op.contraction->scales) continue;
      const Tensor& operand = graph.tensor(op.inputs[to_index(input)]);
      const Tensor& stored = operand.lookup ? graph.tensor(operand.lookup->table) : operand;
      if (stored.is_constant() && stored.values.empty()) return &stored;
    }
  }
  return nullptr;
}

}  // namespace cimsim
