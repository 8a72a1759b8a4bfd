#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mapper/import/onnx/scalar_math.h"
#include "mapper/import/onnx/strided_read.h"
#include "mapper/import/onnx/tensor_ops.h"

namespace cimsim::onnx_import {
namespace {

ElementType result_type(const std::string& op, const Values& operands,
                        const Attributes& attributes) {
  if (is_one_of(op, {"equal", "less", "less_equal", "greater", "greater_equal", "is_nan"})) {
    return kBoolean;
  }
  if (op == "cast") {
    return std::get<std::string>(attributes.at("to")) == "boolean" ? kBoolean : kInt64;
  }
  return operands[op == "where" ? 1 : 0]->type;
}

std::vector<double> computed(const Value& recipe) {
  std::vector<std::vector<double>> columns;
  columns.reserve(recipe.operands.size());
  for (const Value* operand : recipe.operands) {
    columns.push_back(broadcast_data(*operand, recipe.dims));
  }
  std::vector<double> data(columns[0].size());
  std::vector<double> row(columns.size());
  for (std::size_t index = 0; index < data.size(); ++index) {
    std::ranges::transform(columns, row.begin(), [&](const auto& column) { return column[index]; });
    data[index] = compute_element(recipe, row);
    // Sizes that a model computes in single precision must round as they do there.
    if (recipe.type == ElementType{} && std::abs(data[index]) < std::numeric_limits<float>::max()) {
      data[index] = static_cast<float>(data[index]);
    }
  }
  return data;
}

std::vector<double> reduced(const std::string& op, const Value& x, const Dims& kept) {
  static const std::map<std::string, std::string> kCombiners{{"reduce_sum", "add"},
                                                             {"reduce_mean", "add"},
                                                             {"reduce_prod", "mul"},
                                                             {"reduce_max", "max"},
                                                             {"reduce_min", "min"}};
  const Value combine{.op = kCombiners.at(op)};
  std::vector<double> data(element_count(kept));
  std::vector<bool> started(data.size());
  auto element = x.data.begin();
  for_each_offset(0, x.dims, broadcast_strides(kept, x.rank()), [&](Count at) {
    data[at] = started[at] ? compute_element(combine, std::vector{data[at], *element}) : *element;
    started[at] = true;
    ++element;
  });
  if (op == "reduce_mean") {
    for (double& sum : data)
      sum /= static_cast<double>(x.size()) / static_cast<double>(data.size());
  }
  return data;
}

bool is_column_bias(const Value* bias, Count columns) {
  return bias != nullptr && bias->is_constant() && bias->size() == columns && bias->rank() <= 2 &&
         (bias->dims.empty() || bias->dims.back() == columns);
}

Value* product_of_matrices(Draft& draft, Value* a, Value* b, Value* bias) {
  const Count columns = b->dims.back();
  if (a->dims.back() != b->dims[b->rank() - 2]) {
    throw InputError(fmt::format("matrices {} and {} cannot be multiplied", describe(a->dims),
                                 describe(b->dims)));
  }
  const Dims batch = broadcast(part(a->dims, 0, a->rank() - 2), part(b->dims, 0, b->rank() - 2));
  const Dims dims = joined(batch, {a->dims[a->rank() - 2], columns});
  const bool is_layer = b->is_constant() && b->rank() == 2;
  Values operands{a, is_layer ? swap_last_axes(draft, b) : b};
  if (!a->is_constant() && is_column_bias(bias, columns)) {
    operands.push_back(reshape(draft, std::exchange(bias, nullptr), {columns}));
  }
  Value* product = draft.apply(is_layer ? "linear" : "matmul", operands, {}, dims);
  return scale_and_shift(draft, product, nullptr, bias);
}

}  // namespace

Value* pointwise(Draft& draft, std::string op, Values operands, Attributes attributes) {
  if (is_one_of(op, {"add", "mul", "min", "max", "equal"})) {
    // Rules look for the constant second.
    if (operands[0]->is_constant() && !operands.back()->is_constant())
      std::ranges::reverse(operands);
  }
  Value recipe{.type = result_type(op, operands, attributes),
               .op = std::move(op),
               .operands = std::move(operands),
               .attributes = std::move(attributes)};
  for (const Value* operand : recipe.operands) recipe.dims = broadcast(recipe.dims, operand->dims);
  Value* result = draft.reapply(recipe, recipe.operands);
  if (draft.can_fold(recipe.dims) &&
      std::ranges::none_of(recipe.operands, [](const Value* x) { return x->data.empty(); })) {
    draft.fill(result, computed(recipe));
  }
  if (result->is_constant()) {
    // A weight that is scaled or masked keeps its name and its width.
    const Value* largest = *std::ranges::max_element(recipe.operands, {}, &Value::size);
    result->bits = largest->bits;
    result->name = largest->name;
  }
  return result;
}

Value* add(Draft& draft, Value* a, Value* b) { return pointwise(draft, "add", {a, b}); }

Value* multiply(Draft& draft, Value* a, Value* b) { return pointwise(draft, "mul", {a, b}); }

Value* scale_and_shift(Draft& draft, Value* x, Value* scale, Value* shift) {
  if (scale != nullptr) x = multiply(draft, x, scale);
  return shift != nullptr ? add(draft, x, shift) : x;
}

Value* reduce(Draft& draft, const std::string& op, Value* x, Axes axes, bool keep_dims) {
  axes = resolve_axes(axes, x->rank());
  std::ranges::sort(axes);
  Dims kept = x->dims;
  Dims dims;
  for (Count axis = 0; axis < x->rank(); ++axis) {
    if (contains(axes, axis)) kept[axis] = 1;
    if (keep_dims || !contains(axes, axis)) dims.push_back(kept[axis]);
  }
  if (kept == x->dims) return reshape(draft, x, dims);
  Value* result =
      draft.apply(op, {x}, {{"axes", axes}, {"keep_dims", static_cast<Count>(keep_dims)}}, dims);
  if (!x->data.empty() && draft.can_fold(x->dims)) draft.fill(result, reduced(op, *x, kept));
  return result;
}

Value* normalise(Draft& draft, const std::string& op, Value* x, const Axes& axes, double epsilon) {
  return draft.apply(op, {x}, {{"axis", axes}, {"epsilon", epsilon}, {"affine", Count{0}}},
                     x->dims);
}

Value* matmul(Draft& draft, Value* a, Value* b, Value* bias) {
  if (a->rank() == 0 || b->rank() == 0) throw InputError("a scalar is no matrix; use Mul");
  if (a->rank() > 1 && b->rank() > 1) return product_of_matrices(draft, a, b, bias);
  Value* product =
      product_of_matrices(draft, reshape(draft, a, raised_to_rank(a->dims, 2)),
                          b->rank() == 1 ? reshape(draft, b, {b->dims[0], 1}) : b, bias);
  Dims dims = part(product->dims, 0, product->rank() - 2);
  if (a->rank() > 1) dims.push_back(a->dims[a->rank() - 2]);
  if (b->rank() > 1) dims.push_back(b->dims.back());
  return reshape(draft, product, dims);
}

Value* linear(Draft& draft, Value* x, Value* weight, Value* bias) {
  return matmul(draft, x, swap_last_axes(draft, weight), bias);
}

Value* lower_triangle(Draft& draft, Count rows, Count columns, Count diagonal) {
  Value* limits =
      add(draft, reshape(draft, counting(draft, rows), {rows, 1}), draft.integers({diagonal}));
  return pointwise(draft, "less_equal", {counting(draft, columns), limits});
}

Value* counting(Draft& draft, Count count) {
  return draft.can_fold({count}) ? draft.integers(axis_range(0, count))
                                 : draft.constant({count}, {}, kInt64);
}

}  // namespace cimsim::onnx_import
