#include <algorithm>

#include "mapper/import/onnx/rules/simplify.h"

namespace cimsim::onnx_import {
namespace {

bool is_binary(const Value& value, std::string_view op) {
  return value.op == op && value.operands.size() == 2;
}

/// The same tensor, or the same operator on the same operands, as exporters often repeat it.
bool is_same(const Value& a, const Value& b) {
  return &a == &b || (a.kind == Value::Kind::result && a.op == b.op && a.operands == b.operands &&
                      a.attributes == b.attributes);
}

/// The axes over which this is a mean that keeps them; none if it is no such mean.
Axes mean_axes(const Value& value) {
  if (value.op == "global_avgpool") return axis_range(2, value.rank());
  if (value.op == "reduce_mean" && value.integer("keep_dims") != 0) return value.list("axes");
  return {};
}

/// x, of x².
Value* squared(const Value& value) {
  const bool is_square =
      (is_binary(value, "pow") && value.operands[1]->scalar() == 2.0) ||
      (is_binary(value, "mul") && is_same(*value.operands[0], *value.operands[1]));
  return is_square ? value.operands[0] : nullptr;
}

/// mean(x²) + epsilon.
struct MeanSquare {
  Value* x = nullptr;
  Axes axes;
  double epsilon = 0;
};

std::optional<MeanSquare> mean_square_under(const Value& root, std::string_view op) {
  if (root.op != op) return std::nullopt;
  MeanSquare found;
  const Value* mean = root.operands[0];
  if (is_binary(*mean, "add") && mean->operands[1]->is_constant() &&
      mean->operands[1]->size() == 1) {
    found.epsilon = mean->operands[1]->scalar().value_or(1e-5);
    mean = mean->operands[0];
  }
  found.axes = mean_axes(*mean);
  if (found.axes.empty() || found.epsilon < 0) return std::nullopt;
  found.x = squared(*mean->operands[0]);
  return found.x != nullptr ? std::optional(found) : std::nullopt;
}

/// x, of x − mean(x).
Value* centred(const Value& value, const Axes& axes) {
  const bool matches = is_binary(value, "sub") && mean_axes(*value.operands[1]) == axes &&
                       value.operands[1]->operands[0] == value.operands[0];
  return matches ? value.operands[0] : nullptr;
}

/// The factor of a product that is not `factor`.
Value* other_factor(const Value& product, const Value* factor) {
  if (!is_binary(product, "mul")) return nullptr;
  if (product.operands[0] == factor) return product.operands[1];
  return product.operands[1] == factor ? product.operands[0] : nullptr;
}

/// x × factor + (shift − mean × factor), where factor is scale / deviation.
Value* keras_layernorm(Draft& draft, const Value& scaled, const Value& offset) {
  if (!is_binary(scaled, "mul") || !is_binary(offset, "sub") ||
      !offset.operands[0]->is_constant()) {
    return nullptr;
  }
  for (Value* factor : scaled.operands) {
    const bool has_scale = is_binary(*factor, "mul") && factor->operands[1]->is_constant();
    const auto variance = mean_square_under(has_scale ? *factor->operands[0] : *factor, "rsqrt");
    if (!variance) continue;
    Value* x = centred(*variance->x, variance->axes);
    if (x == nullptr || x != other_factor(scaled, factor) ||
        other_factor(*offset.operands[1], factor) != variance->x->operands[1]) {
      continue;
    }
    Value* y = normalise(draft, "layernorm", x, variance->axes, variance->epsilon);
    if (has_scale) y = simplified(draft, multiply(draft, y, factor->operands[1]));
    return simplified(draft, add(draft, y, offset.operands[0]));
  }
  return nullptr;
}

bool is_all(const Value& constant, double wanted) {
  return constant.is_known() && std::ranges::count(constant.data, wanted) == constant.size();
}

/// The constant in the shape in which `norm` takes its parameters; null if it is not one of them.
Value* as_parameter(Draft& draft, const Value& norm, Value* constant) {
  if (is_one_of(norm.op, {"instancenorm", "groupnorm"})) {
    const bool fits = varying_axis(*constant, norm) == 1;
    return fits ? reshape(draft, constant, {norm.dims[1]}) : nullptr;
  }
  const Axes& axes = norm.list("axis");
  Dims row(norm.dims.size(), 1);
  for (const Count axis : axes) row[axis] = norm.dims[axis];
  if (raised_to_rank(constant->dims, norm.rank()) != row) return nullptr;
  return reshape(draft, constant, part(row, std::ranges::min(axes), norm.rank()));
}

}  // namespace

Value* recognise_norm(Draft& draft, Value* value) {
  const bool divides = is_binary(*value, "div");
  if (!divides && !is_binary(*value, "mul")) return nullptr;
  for (std::size_t side = 0; side < (divides ? 1U : 2U); ++side) {
    Value* x = value->operands[side];
    const auto found = mean_square_under(*value->operands[1 - side], divides ? "sqrt" : "rsqrt");
    if (!found || !is_same(*found->x, *x) || x->dims != value->dims) continue;
    Value* uncentred = centred(*x, found->axes);
    return uncentred != nullptr
               ? normalise(draft, "layernorm", uncentred, found->axes, found->epsilon)
               : normalise(draft, "rmsnorm", x, found->axes, found->epsilon);
  }
  return nullptr;
}

Value* recognise_keras_layernorm(Draft& draft, Value* value) {
  if (!is_binary(*value, "add")) return nullptr;
  Value* norm = keras_layernorm(draft, *value->operands[0], *value->operands[1]);
  return norm != nullptr ? norm : keras_layernorm(draft, *value->operands[1], *value->operands[0]);
}

// PyTorch writes a group norm as an instance norm of a tensor with one channel for each group.
Value* recognise_groupnorm(Draft& draft, Value* value) {
  if (value->op != "reshape" || value->operands[0]->op != "instancenorm") return nullptr;
  const Value& norm = *value->operands[0];
  if (norm.operands[0]->op != "reshape") return nullptr;
  Value* x = norm.operands[0]->operands[0];
  const bool is_plain = (norm.operands.size() < 2 || is_all(*norm.operands[1], 1)) &&
                        (norm.operands.size() < 3 || is_all(*norm.operands[2], 0));
  if (!is_plain || x->dims != value->dims || x->rank() < 2 || x->dims[0] != norm.dims[0] ||
      x->dims[1] % norm.dims[1] != 0) {
    return nullptr;
  }
  return draft.apply(
      "groupnorm", {x},
      {{"groups", norm.dims[1]}, {"epsilon", norm.real("epsilon", 0)}, {"affine", Count{0}}},
      x->dims);
}

Value* absorb_norm_parameter(Draft& draft, Value* value) {
  const bool scales = is_binary(*value, "mul");
  if ((!scales && !is_binary(*value, "add")) || !value->operands[1]->is_constant()) return nullptr;
  const Value& norm = *value->operands[0];
  const bool has_room = is_one_of(norm.op, {"layernorm", "instancenorm", "groupnorm"}) ||
                        (scales && norm.op == "rmsnorm");
  if (!has_room || norm.dims != value->dims || norm.operands.size() != (scales ? 1U : 2U)) {
    return nullptr;
  }
  Value* parameter = as_parameter(draft, norm, value->operands[1]);
  if (parameter == nullptr) return nullptr;
  Values operands = norm.operands;
  operands.push_back(parameter);
  Value* absorbed = draft.reapply(norm, operands);
  absorbed->attributes.erase("affine");
  return absorbed;
}

}  // namespace cimsim::onnx_import
