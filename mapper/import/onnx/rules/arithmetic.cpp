#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "mapper/import/onnx/rules/simplify.h"
#include "mapper/import/onnx/scalar_math.h"

namespace cimsim::onnx_import {
namespace {

constexpr std::size_t kLongestFormula = 12;
constexpr std::array kProbes{-40.0, -7.0, -3.5, -2.7, -1.5, -0.6, 0.01, 0.3,
                             0.9,   1.7,  2.7,  3.5,  7.0,  40.0, 1e4};
/// Allows for constants in half precision. The two forms of GELU are closer than this, so the
/// nearer one is taken.
constexpr double kTolerance = 3e-3;

/// Element-wise steps with single numbers as their only constants, that depend on `x` alone.
struct Formula {
  Value* x = nullptr;
  Values steps;  ///< the last one first
};

double evaluate(const Formula& formula, double x) {
  std::map<const Value*, double> known{{formula.x, x}};
  for (const Value* step : std::views::reverse(formula.steps)) {
    std::vector<double> operands;
    operands.reserve(step->operands.size());
    for (const Value* operand : step->operands) {
      operands.push_back(operand->is_constant() ? operand->data[0] : known.at(operand));
    }
    known[step] = compute_element(*step, operands);
  }
  return known.at(formula.steps[0]);
}

double distance(const Formula& formula, const Value& candidate) {
  double worst = 0;
  for (const double x : kProbes) {
    const double found = evaluate(formula, x);
    const double wanted = compute_element(candidate, std::array{x});
    if (std::isnan(found) != std::isnan(wanted)) return 1;
    if (std::isnan(found)) continue;
    worst = std::max(worst, std::abs(found - wanted) / std::max(1.0, std::abs(wanted)));
  }
  return worst;
}

const Value* nearest_activation(const Formula& formula) {
  static const std::vector<Value> kCandidates{
      {.op = "gelu"},
      {.op = "gelu", .attributes = {{"approximate", "tanh"}}},
      {.op = "silu"},
      {.op = "mish"},
      {.op = "hardswish"},
      {.op = "hardsigmoid", .attributes = {{"alpha", 1.0 / 6}, {"beta", 0.5}}},
      {.op = "hardsigmoid", .attributes = {{"alpha", 0.2}, {"beta", 0.5}}},
      {.op = "rsqrt"},
  };
  const Value* nearest = nullptr;
  double least = kTolerance;
  for (const Value& candidate : kCandidates) {
    const double gap = distance(formula, candidate);
    if (gap >= least) continue;
    least = gap;
    nearest = &candidate;
  }
  return nearest;
}

bool is_formula_step(const Value& step, const Value& last) {
  return is_pointwise(step.op) && std::ranges::all_of(step.operands, [&](const Value* operand) {
           return operand->is_constant() ? operand->scalar().has_value()
                                         : operand->dims == last.dims;
         });
}

/// The axis of the columns of a contraction with weights, also after its bias.
std::optional<Count> weight_columns(const Value& value) {
  const Value& product = value.op == "bias_add" ? *value.operands[0] : value;
  if (!is_contraction(product) || !product.operands[1]->is_constant()) return std::nullopt;
  return product.op.starts_with("conv") ? 1 : product.rank() - 1;
}

Value* batchnorm(Draft& draft, Value* x, Value* scale, Value* shift, Count axis) {
  const auto column = [&](Value* parameter) {
    return expand(draft, reshape(draft, parameter, {parameter->size()}), {x->dims[axis]});
  };
  return draft.apply("batchnorm", {x, column(scale), column(shift)}, {{"axis", axis}}, x->dims);
}

Value* scaled_along(Draft& draft, Value* x, Value* factor, Count axis) {
  if (x->op == "batchnorm" && x->integer("axis") == axis) {
    return batchnorm(draft, x->operands[0], multiply(draft, x->operands[1], factor),
                     multiply(draft, x->operands[2], factor), axis);
  }
  return weight_columns(*x) == axis ? batchnorm(draft, x, factor, draft.number(0), axis) : nullptr;
}

Value* shifted_along(Draft& draft, Value* x, Value* shift, Count axis) {
  if (x->op == "batchnorm" && x->integer("axis") == axis) {
    return batchnorm(draft, x->operands[0], x->operands[1], add(draft, x->operands[2], shift),
                     axis);
  }
  if (x->op == "mul" && x->operands.size() == 2 && x->operands[1]->is_constant() &&
      x->operands[0]->dims == x->dims) {
    Value* scale = x->operands[1];
    const bool matches = scale->size() == 1 ? weight_columns(*x->operands[0]) == axis
                                            : varying_axis(*scale, *x) == axis;
    return matches ? batchnorm(draft, x->operands[0], scale, shift, axis) : nullptr;
  }
  if (weight_columns(*x) != axis) return nullptr;
  return draft.apply("bias_add", {x, shift}, {{"axis", axis}}, x->dims);
}

}  // namespace

Value* drop_neutral_operand(Draft& /*draft*/, Value* value) {
  if (value->operands.size() != 2 || value->operands[0]->dims != value->dims) return nullptr;
  const std::optional<double> number = value->operands[1]->scalar();
  const bool is_neutral = (number == 0.0 && is_one_of(value->op, {"add", "sub"})) ||
                          (number == 1.0 && is_one_of(value->op, {"mul", "div", "pow"}));
  return is_neutral ? value->operands[0] : nullptr;
}

Value* drop_expanded_operand(Draft& draft, Value* value) {
  const bool is_product = value->op == "matmul" && value->operands.size() == 2;
  if (!is_product && !is_pointwise(value->op)) return nullptr;
  for (std::size_t index = 0; index < value->operands.size(); ++index) {
    Values operands = value->operands;
    const Value& expanded = *operands[index];
    operands[index] = expanded.op == "expand" ? expanded.operands[0] : expanded.repeated;
    if (operands[index] == nullptr ||
        (is_product && matrix_of(*operands[index]) != matrix_of(expanded)))
      continue;
    Dims dims;
    for (const Value* operand : operands) {
      dims = broadcast(
          dims, is_product ? joined(part(operand->dims, 0, operand->rank() - 2), matrix_of(*value))
                           : operand->dims);
    }
    if (dims == value->dims) return simplified(draft, draft.reapply(*value, operands));
  }
  return nullptr;
}

// Exporters write one function in many ways, so formulas are compared by their values.
Value* recognise_activation(Draft& draft, Value* value) {
  if (!is_one_of(value->op, {"mul", "div", "pow", "reciprocal", "clip", "min", "max"})) {
    return nullptr;
  }
  Formula formula;
  std::map<Count, Value*> unexplained{{value->serial, value}};
  while (formula.steps.size() < kLongestFormula) {
    Value* step = unexplained.extract(std::prev(unexplained.end())).mapped();
    if (!is_formula_step(*step, *value)) return nullptr;
    formula.steps.push_back(step);
    for (Value* operand : step->operands) {
      if (!operand->is_constant()) unexplained[operand->serial] = operand;
    }
    if (unexplained.size() > 1) continue;
    formula.x = unexplained.begin()->second;
    if (const Value* found = nearest_activation(formula)) {
      return pointwise(draft, found->op, {formula.x}, found->attributes);
    }
  }
  return nullptr;
}

Value* recognise_channel_affine(Draft& draft, Value* value) {
  if (!is_one_of(value->op, {"add", "sub", "mul", "div"}) || value->operands.size() != 2) {
    return nullptr;
  }
  Value* x = value->operands[0];
  Value* constant = value->operands[1];
  const std::optional<Count> axis = varying_axis(*constant, *value);
  if (!axis || x->dims != value->dims) return nullptr;
  constant = reshape(draft, constant, {constant->size()});
  if (value->op == "sub") constant = pointwise(draft, "neg", {constant});
  if (value->op == "div") constant = pointwise(draft, "reciprocal", {constant});
  return is_one_of(value->op, {"add", "sub"}) ? shifted_along(draft, x, constant, *axis)
                                              : scaled_along(draft, x, constant, *axis);
}

}  // namespace cimsim::onnx_import
