#include <fmt/core.h>

#include <cmath>

#include "mapper/graph/operators/inference.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {
namespace {

void broadcast_operands(Inference& in, const Shape& start) {
  in.output = start;
  for (const Operand& operand : in.operands) {
    const std::optional<Shape> joint = broadcast(in.output, operand.shape);
    if (!joint) {
      in.fail(fmt::format("the shapes {} and {} do not match; each axis must be equal or 1",
                          to_string(in.output), to_string(operand.shape)));
    }
    in.output = *joint;
  }
  for (const Operand& operand : in.operands) {
    in.op.access.push_back(broadcast_access(operand.shape, in.output));
  }
}

void infer_unary(Inference& in) {
  in.expect_operands(1, 1);
  broadcast_operands(in, {});
}

void infer_operands_or_value(Inference& in, int most) {
  if (in.has("value")) {
    in.real("value");
    if (in.operand_count() > 1) in.fail("give either a second input or a value, not both");
  } else {
    in.expect_operands(2, most);
    in.op.vector_operations *= in.operand_count() - 1;
  }
  broadcast_operands(in, {});
}

void infer_binary(Inference& in) { infer_operands_or_value(in, 2); }
void infer_variadic(Inference& in) { infer_operands_or_value(in, Inference::kMany); }

void infer_where(Inference& in) {
  in.expect_operands(3, 3);
  broadcast_operands(in, {});
}

void infer_expand(Inference& in) {
  in.expect_operands(1, 1);
  broadcast_operands(in, in.to_shape(in.integers("shape")));
}

void with_reals(Inference& in, std::initializer_list<std::pair<const char*, double>> defaults) {
  for (const auto& [name, fallback] : defaults) in.real(name, fallback);
  infer_unary(in);
}

void infer_unit_alpha(Inference& in) { with_reals(in, {{"alpha", 1}}); }
void infer_leaky_relu(Inference& in) { with_reals(in, {{"alpha", 0.01}}); }
void infer_hardsigmoid(Inference& in) { with_reals(in, {{"alpha", 1.0 / 6}, {"beta", 0.5}}); }
void infer_scale(Inference& in) { with_reals(in, {{"factor", 1}, {"offset", 0}}); }
void infer_selu(Inference& in) {
  with_reals(in, {{"alpha", 1.6732632423543772}, {"gamma", 1.0507009873554805}});
}
void infer_clip(Inference& in) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double low = in.real("min", -kInfinity);
  const double high = in.real("max", kInfinity);
  if (low > high)
    in.fail(fmt::format("min is {}, but must not exceed max, which is {}", low, high));
  infer_unary(in);
}

void infer_quantise(Inference& in) {
  if (const double step = in.real("step", 1); !(step > 0) || std::isinf(step))
    in.fail(fmt::format("step is {}, but must be a number above 0", step));
  in.real("min", -128);
  in.real("max", 127);
  infer_clip(in);
}

void infer_gelu(Inference& in) {
  in.word("approximate", {"none", "tanh"});
  infer_unary(in);
}

void infer_cast(Inference& in) {
  in.word("to", {"real", "integer", "boolean"});
  infer_unary(in);
}

void infer_causal_mask(Inference& in) {
  infer_unary(in);
  const int last = in.output.rank() - 1;
  if (last < 1) in.fail("its input must have an axis of queries, and then one of keys");
  const Count past =
      in.integer("past", 0, std::max<Count>(in.output[last] - in.output[last - 1], 0));
  const Count window = in.integer("window", 0, 0);
  in.op.mask = {past, window};
  const Count queries = in.output[last - 1];
  if (in.op.mask->seen_by({queries - 1, queries}).begin >= in.output[last])
    in.fail("its last query sees no key; lower past, or widen the window");
}

int channel_axis(const Shape& shape) { return shape.rank() > 1 ? 1 : 0; }

/// The axis that holds features, judging by the operators that made the data.
int feature_axis(const Graph& graph, TensorId data) {
  const Shape shape = graph.tensor(data).shape;
  while (graph.tensor(data).producer != kNone && graph.tensor(data).shape == shape) {
    const Operator& op = graph.op(graph.tensor(data).producer);
    if (op.folds_along != kNone) return op.folds_along;
    if (op.channels_last) return 1;
    if (op.contraction) return shape.rank() - 1;
    if (op.kind != OpKind::elementwise) break;
    data = op.inputs[0];
  }
  return shape.rank() > 3 ? 1 : shape.rank() - 1;
}

void infer_per_channel(Inference& in, int default_axis,
                       const std::vector<std::string>& parameters) {
  const int count = static_cast<int>(parameters.size());
  in.expect_operands(1, 1 + count);
  in.output = in.shape(0);
  const int axis = in.axis("axis", in.output.rank(), default_axis);
  in.op.access = {identity_access(in.output.rank())};
  in.op.folds_along = axis;
  int index = 0;
  for (const std::string& name : parameters) {
    in.own_operand(++index, {in.output[axis]}, TensorRole::parameter, name);
    in.op.access.push_back({AxisMap::follows(axis)});
    if (!in.operand(index).is_constant) in.op.folds_along = kNone;
  }
}

void infer_batchnorm(Inference& in) {
  infer_per_channel(in, channel_axis(in.shape(0)), {"scale", "shift"});
}

void infer_bias_add(Inference& in) {
  infer_per_channel(in, feature_axis(in.graph(), in.operand(0).id), {"shift"});
}

void infer_prelu(Inference& in) {
  in.expect_operands(1, 2);
  if (in.operand_count() == 1) {
    const Shape x = in.shape(0);
    const int axis = in.axis("axis", x.rank(), channel_axis(x));
    Shape slope(x.rank() - axis, 1);
    slope[0] = x[axis];
    in.own_operand(1, slope, TensorRole::parameter, "slope");
  }
  in.operand(1).role = TensorRole::parameter;
  broadcast_operands(in, {});
}

void infer_embedding(Inference& in) {
  in.expect_operands(1, 2);
  const bool given = in.operand_count() == 2;
  if (given && !in.operand(1).is_constant) in.fail("its table is not a constant; use gather");
  std::vector<Count> table;
  if (given) table.assign(in.operand(1).shape.begin(), in.operand(1).shape.end());
  const Count rows = in.integer("rows", 1, given ? std::optional(table[0]) : std::nullopt);
  if (!given || in.has("features")) {
    table = in.integers("features");
    table.insert(table.begin(), rows);
  }
  table[0] = rows;
  in.own_operand(1, in.to_shape(table), TensorRole::constant, "table");
  in.operand(1).is_table = true;
  const std::vector<Count> features(table.begin() + 1, table.end());
  if (!features.empty()) in.record("features", features);

  const Shape indices = in.shape(0);
  std::vector<Count> result(indices.begin(), indices.end());
  for (const Count extent : features) result.push_back(extent);
  in.output = in.to_shape(result);
  in.op.access = {identity_access(indices.rank()), broadcast_access(in.output, in.output)};
}

}  // namespace

std::vector<OperatorType> elementwise_types() {
  constexpr OpKind kKind = OpKind::elementwise;
  std::vector<OperatorType> types{
      {"batchnorm", kKind, infer_batchnorm, {"axis"}},
      {"bias_add", kKind, infer_bias_add, {"axis"}},
      {"prelu", kKind, infer_prelu, {"axis"}, 2 * kSimpleStep},
      {"where", kKind, infer_where, {}},
      {"expand", kKind, infer_expand, {"shape"}},
      {"scale", kKind, infer_scale, {"factor", "offset"}},
      {"clip", kKind, infer_clip, {"min", "max"}},
      {"quantise", kKind, infer_quantise, {"step", "min", "max"}, 2 * kSimpleStep},
      {"cast", kKind, infer_cast, {"to"}},
      {"leaky_relu", kKind, infer_leaky_relu, {"alpha"}, 2 * kSimpleStep},
      {"elu", kKind, infer_unit_alpha, {"alpha"}, kTableStep},
      {"celu", kKind, infer_unit_alpha, {"alpha"}, kTableStep},
      {"thresholded_relu", kKind, infer_unit_alpha, {"alpha"}},
      {"selu", kKind, infer_selu, {"alpha", "gamma"}, kTableStep},
      {"hardsigmoid", kKind, infer_hardsigmoid, {"alpha", "beta"}, 2 * kSimpleStep},
      {"gelu", kKind, infer_gelu, {"approximate"}, kTableStep},
      {"causal_mask", kKind, infer_causal_mask, {"past", "window"}, kSimpleStep, true},
      {"embedding", kKind, infer_embedding, {"rows", "features"}},
  };
  for (const auto* name : {"add", "mul", "min", "max"}) {
    types.push_back({name, kKind, infer_variadic, {"value"}});
  }
  for (const auto* name :
       {"sub", "equal", "less", "less_equal", "greater", "greater_equal", "and", "or", "xor"}) {
    types.push_back({name, kKind, infer_binary, {"value"}});
  }
  for (const auto* name : {"div", "pow", "mod", "fmod"}) {
    types.push_back({name, kKind, infer_binary, {"value"}, kTableStep + kSimpleStep});
  }
  for (const auto* name :
       {"relu", "relu6", "neg", "abs", "sign", "floor", "ceil", "round", "not", "is_nan"}) {
    types.push_back({name, kKind, infer_unary, {}});
  }
  for (const auto* name : {"sigmoid", "tanh", "silu", "hardswish", "mish", "softplus", "softsign",
                           "erf", "exp", "log", "sqrt", "rsqrt", "reciprocal", "sin", "cos"}) {
    types.push_back({name, kKind, infer_unary, {}, kTableStep});
  }
  return types;
}

}  // namespace cimsim
