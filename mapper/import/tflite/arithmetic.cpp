// Element-wise operators, reductions and selections. Most have one option, which is field 0.

#include <algorithm>

#include "mapper/import/tflite/rewriter.h"

namespace cimsim::tflite {
namespace {

Rewrite with_activation(const std::string& type) {
  return [type](Rewriter& r) -> Names {
    return {r.activated(r.node(type, {r.input(0), r.input(1)}), 0)};
  };
}

Rewrite composed(const std::string& first, const std::string& second) {
  return [=](Rewriter& r) -> Names { return {r.node(second, {r.node(first, r.inputs())})}; };
}

Rewrite clipped(double low, double high) {
  return same_as("Clip", {{"min", real(low)}, {"max", real(high)}});
}

Names square(Rewriter& r) { return {r.node("Mul", {r.input(0), r.input(0)})}; }

Names squared_difference(Rewriter& r) {
  const std::string difference = r.node("Sub", {r.input(0), r.input(1)});
  return {r.node("Mul", {difference, difference})};
}

Names leaky_relu(Rewriter& r) {
  return {r.node("LeakyRelu", {r.input(0)}, {{"alpha", real(r.real_option(0))}})};
}

Names gelu(Rewriter& r) {
  return {r.node("Gelu", {r.input(0)}, {{"approximate", word(r.flag(0) ? "tanh" : "none")}})};
}

Names softmax(Rewriter& r) {
  const double beta = r.op().options ? r.real_option(0) : 1;
  return {
      r.node("Softmax", {beta == 1 ? r.input(0) : r.aside("Mul", {r.input(0), r.number(beta)})})};
}

Names cast(Rewriter& r) {
  return {r.node("Cast", {r.input(0)}, {{"to", whole({r.result().type_code})}})};
}

/// Unlike its successor, it lines a list of conditions up with the first axis.
Names select(Rewriter& r) {
  Names operands{r.input(0), r.input(1), r.input(2)};
  if (r.rank(0) == 1 && r.rank(1) > 1)
    operands[0] =
        r.aside("Unsqueeze", {operands[0], r.list(onnx_import::axis_range(1, r.rank(1)))});
  return {r.node("Where", operands)};
}

Rewrite reduction(const std::string& type) {
  return [type](Rewriter& r) -> Names {
    // An axis may be named twice.
    std::vector<Count> axes = r.stored(1);
    for (Count& axis : axes) axis += axis < 0 ? r.rank(0) : 0;
    std::ranges::sort(axes);
    axes.erase(std::ranges::unique(axes).begin(), axes.end());
    return {r.node(type, {r.input(0), r.list(axes)},
                   {{"keepdims", whole({r.choice(0)})}, {"noop_with_empty_axes", whole({1})}})};
  };
}

Rewrite position_of(const std::string& type) {
  return [type](Rewriter& r) -> Names {
    return {r.node(type, {r.input(0)},
                   {{"axis", whole({r.stored_number(1)})}, {"keepdims", whole({0})}})};
  };
}

Names cumulative_sum(Rewriter& r) {
  return {r.node("CumSum", r.inputs(),
                 {{"exclusive", whole({r.choice(0)})}, {"reverse", whole({r.choice(1)})}})};
}

Names top_k(Rewriter& r) { return r.nodes("TopK", r.inputs(), {}, 2); }

/// Gives the kept boxes' indices, in version 5 their scores too, and how many they are.
Names non_max_suppression(Rewriter& r) {
  const bool gives_scores = r.op().type.ends_with('5');
  if (gives_scores && (onnx_import::element_count(r.tensor(5).dims) != 1 ||
                       elements_of(r.tensor(5)) != std::vector{0.0}))
    throw Obstacle("with soft suppression");
  const std::string rows =
      r.node("NonMaxSuppression", {r.aside("Unsqueeze", {r.input(0), r.list({0})}),
                                   r.aside("Unsqueeze", {r.input(1), r.list({0, 1})}), r.input(2),
                                   r.input(3), r.input(4)});
  const std::string boxes = r.node("Gather", {rows, r.index(2)}, {{"axis", whole({1})}});
  const std::string count = r.node("Size", {boxes});
  if (!gives_scores) return {boxes, count};
  return {boxes, r.node("Gather", {r.input(1), boxes}), count};
}

}  // namespace

Rewrites arithmetic_rewrites() {
  Rewrites table{
      {"ADD", with_activation("Add")},
      {"SUB", with_activation("Sub")},
      {"MUL", with_activation("Mul")},
      {"DIV", with_activation("Div")},
      {"RSQRT", composed("Sqrt", "Reciprocal")},
      {"FLOOR_DIV", composed("Div", "Floor")},
      {"NOT_EQUAL", composed("Equal", "Not")},
      {"RELU6", clipped(0, 6)},
      {"RELU_N1_TO_1", clipped(-1, 1)},
      {"RELU_0_TO_1", clipped(0, 1)},
      {"SQUARE", square},
      {"SQUARED_DIFFERENCE", squared_difference},
      {"LEAKY_RELU", leaky_relu},
      {"GELU", gelu},
      {"SOFTMAX", softmax},
      {"CAST", cast},
      {"SELECT", select},
      {"MEAN", reduction("ReduceMean")},
      {"SUM", reduction("ReduceSum")},
      {"REDUCE_MAX", reduction("ReduceMax")},
      {"REDUCE_MIN", reduction("ReduceMin")},
      {"REDUCE_PROD", reduction("ReduceProd")},
      {"ARG_MAX", position_of("ArgMax")},
      {"ARG_MIN", position_of("ArgMin")},
      {"CUMSUM", cumulative_sum},
      {"TOPK_V2", top_k},
      {"NON_MAX_SUPPRESSION_V4", non_max_suppression},
      {"NON_MAX_SUPPRESSION_V5", non_max_suppression},
  };
  // Operands are real numbers already, and results are rounded as their tensors say.
  const std::map<std::string, std::string> namesakes{
      {"QUANTIZE", "Identity"},
      {"DEQUANTIZE", "Identity"},
      {"DENSIFY", "Identity"},
      {"RELU", "Relu"},
      {"PRELU", "PRelu"},
      {"ELU", "Elu"},
      {"LOGISTIC", "Sigmoid"},
      {"TANH", "Tanh"},
      {"HARD_SWISH", "HardSwish"},
      {"LOG_SOFTMAX", "LogSoftmax"},
      {"L2_NORMALIZATION", "LpNormalization"},
      {"ABS", "Abs"},
      {"NEG", "Neg"},
      {"SIGN", "Sign"},
      {"EXP", "Exp"},
      {"LOG", "Log"},
      {"SQRT", "Sqrt"},
      {"SIN", "Sin"},
      {"COS", "Cos"},
      {"FLOOR", "Floor"},
      {"CEIL", "Ceil"},
      {"ROUND", "Round"},
      {"POW", "Pow"},
      {"FLOOR_MOD", "Mod"},
      {"MAXIMUM", "Max"},
      {"MINIMUM", "Min"},
      {"ADD_N", "Sum"},
      {"EQUAL", "Equal"},
      {"LESS", "Less"},
      {"LESS_EQUAL", "LessOrEqual"},
      {"GREATER", "Greater"},
      {"GREATER_EQUAL", "GreaterOrEqual"},
      {"LOGICAL_AND", "And"},
      {"LOGICAL_OR", "Or"},
      {"LOGICAL_NOT", "Not"},
      {"SELECT_V2", "Where"},
  };
  for (const auto& [type, namesake] : namesakes) table[type] = same_as(namesake);
  return table;
}

}  // namespace cimsim::tflite
