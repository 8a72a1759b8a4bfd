// Nodes that make constants, and those that exporters use only to compute constants.

#include <algorithm>
#include <cmath>

#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

Value* constant(const Call& call) {
  Draft& draft = call.draft();
  for (const auto& [key, attribute] : call.node().attributes) {
    if (attribute.tensor) {
      Value* value = draft.constant(*attribute.tensor);
      value->name = call.node().outputs[0];
      return value;
    }
    if (!is_one_of(key, {"value_int", "value_ints", "value_float", "value_floats"})) continue;
    if (!key.ends_with('s')) call.integer(key);
    return draft.constant(key.ends_with('s') ? Dims{std::ssize(attribute.reals)} : Dims{},
                          attribute.reals, key.starts_with("value_int") ? kInt64 : ElementType{});
  }
  throw InputError("it has no numeric value");
}

Value* constant_of_shape(const Call& call) {
  const std::optional<StoredTensor>& fill = call.get("value").tensor;
  const Dims dims = call.known_integers(0);
  const ElementType type = fill ? ElementType::from_code(fill->type_code) : ElementType{};
  double element = 0;
  if (fill) element = fill->values.empty() ? std::nan("") : fill->values[0];
  Value* value = call.draft().filled(dims, element, type);
  value->name = call.node().outputs[0];
  if (type.is_quantised()) value->bits = type.bits;
  return value;
}

Value* shape(const Call& call) {
  const Value* x = call.input(0);
  const auto bound = [rank = x->rank()](Count axis) {
    return std::clamp<Count>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const Count start = bound(call.integer("start", 0));
  return call.draft().integers(
      part(x->dims, start, std::max(start, bound(call.integer("end", x->rank())))));
}

Value* size(const Call& call) {
  return call.draft().constant({}, {static_cast<double>(call.input(0)->size())}, kInt64);
}

Value* range(const Call& call) {
  std::vector<double> bounds;
  for (Count index = 0; index < 3; ++index) {
    call.known_integer(index);
    bounds.push_back(call.known_reals(index)[0]);
  }
  if (bounds[2] == 0) throw InputError("delta must not be 0");
  const Count count = std::max<Count>(saturate(std::ceil((bounds[1] - bounds[0]) / bounds[2])), 0);
  Value* value = call.draft().filled({count}, bounds[0], call.input(0)->type);
  for (std::size_t index = 0; index < value->data.size(); ++index) {
    value->data[index] += static_cast<double>(index) * bounds[2];
  }
  return value;
}

Value* eye_like(const Call& call) {
  Draft& draft = call.draft();
  const Value* x = call.input(0, 2, 2);
  Value* diagonal = add(draft, reshape(draft, counting(draft, x->dims[0]), {x->dims[0], 1}),
                        draft.integers({call.integer("k", 0)}));
  return retype(draft, pointwise(draft, "equal", {diagonal, counting(draft, x->dims[1])}),
                call.has("dtype") ? ElementType::from_code(call.integer("dtype")) : x->type);
}

Value* non_zero(const Call& call) {
  const std::vector<double>& elements = call.known_reals(0);
  const Dims dims = raised_to_rank(call.input(0)->dims, 1);
  const Dims strides = row_major_strides(dims);
  std::vector<double> indices;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    for (Count at = 0; at < std::ssize(elements); ++at) {
      const Count index = at / strides[axis] % dims[axis];
      if (elements[at] != 0) indices.push_back(static_cast<double>(index));
    }
  }
  return call.draft().constant({std::ssize(dims), std::ssize(indices) / std::ssize(dims)}, indices,
                               kInt64);
}

/// The values are not worked out; a later node that needs them says so.
Value* of_same_shape(const Call& call) {
  return call.draft().constant(call.input(0)->dims, {}, call.input(0)->type);
}

}  // namespace

Translators constant_translators() {
  Translators table{
      {"Constant", {constant}},
      {"ConstantOfShape", {constant_of_shape}},
      {"Shape", {shape}},
      {"Size", {size}},
      {"Range", {range}},
      {"EyeLike", {eye_like}},
      {"NonZero", {non_zero, true}},
  };
  for (const char* type : {"Scatter", "ScatterElements", "Tan", "Asin", "Acos", "Atan", "Sinh",
                           "Cosh", "Asinh", "Acosh", "Atanh"}) {
    table[type] = {of_same_shape, true};
  }
  return table;
}

}  // namespace cimsim::onnx_import
