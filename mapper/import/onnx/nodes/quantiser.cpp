#include "mapper/import/onnx/nodes/quantiser.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/arithmetic.h"

namespace cimsim::onnx_import {
namespace {

constexpr Count kWidestCode = 32;

/// A scale or a zero-point as reals that broadcast with `x`.
Value* lined_up(Draft& draft, Value* given, double absent, const Quantiser& quantiser,
                const Value& x) {
  if (given == nullptr) return draft.number(absent);
  given = retype(draft, given, {});
  if (given->size() == 1) return reshape(draft, given, {});
  if (!quantiser.axis) return given;
  const Count axis = resolve_axis(*quantiser.axis, x.rank());
  if (quantiser.block > 0) {
    std::vector<Count> blocks = axis_range(0, x.dims[axis]);
    for (Count& index : blocks) index /= quantiser.block;
    return gather(draft, given, draft.integers(blocks), axis);
  }
  return given->rank() == 1 ? reshape(draft, given, along_axis(x.rank(), axis, given->size()))
                            : given;
}

Attributes bounds_of(Interval codes, double zero_point) {
  return {{"min", static_cast<double>(codes.begin) - zero_point},
          {"max", static_cast<double>(codes.end - 1) - zero_point}};
}

Value* nearest_codes(Draft& draft, Value* x, const Quantiser& quantiser, Interval codes) {
  Value* scale = lined_up(draft, quantiser.scale, 1, quantiser, *x);
  Value* rounded =
      pointwise(draft, "round", {pointwise(draft, "div", {retype(draft, x, {}), scale})});
  Value* shifted = add(draft, rounded, lined_up(draft, quantiser.zero_point, 0, quantiser, *x));
  return pointwise(draft, "clip", {shifted}, bounds_of(codes, 0));
}

/// `range` is empty where the codes' range is not known.
Value* reals_of(Draft& draft, Value* codes, const Quantiser& quantiser, Interval range) {
  Value* scale = lined_up(draft, quantiser.scale, 1, quantiser, *codes);
  Value* zero = lined_up(draft, quantiser.zero_point, 0, quantiser, *codes);
  Value* reals = multiply(draft, pointwise(draft, "sub", {retype(draft, codes, {}), zero}), scale);
  if (reals->is_constant()) {
    reals->steps = quantiser.scale != nullptr ? quantiser.scale->data : scale->data;
    return reals;
  }
  if (range.empty() || scale->scalar().value_or(0) <= 0 || !zero->scalar()) return reals;
  Attributes grid = bounds_of(range, *zero->scalar());
  grid["step"] = *scale->scalar();
  return draft.apply("quantise", {reals}, grid, reals->dims);
}

}  // namespace

Interval codes_of(ElementType type) {
  if (type.kind != ElementType::Kind::integer || type.bits > kWidestCode)
    throw InputError("cimsim computes values only with quantisers to integers of up to 32 bits");
  const Count count = Count{1} << type.bits;
  return type.is_unsigned ? Interval{0, count} : Interval{-count / 2, count / 2};
}

Value* encode(Draft& draft, Value* x, const Quantiser& quantiser, ElementType type) {
  return retype(draft, nearest_codes(draft, x, quantiser, codes_of(type)), type);
}

Value* decode(Draft& draft, Value* codes, const Quantiser& quantiser) {
  Interval range;
  if (codes->type.kind == ElementType::Kind::integer && codes->type.bits < kWidestCode) {
    range = codes_of(codes->type);
    // Exporters narrow a quantiser with a clip after it.
    if (codes->op == "relu6") range = intersect(range, {0, 7});
    if (codes->op == "clip") {
      range = intersect(range, {saturate(codes->real("min", static_cast<double>(range.begin))),
                                saturate(codes->real("max", static_cast<double>(range.end)) + 1)});
    }
  }
  return reals_of(draft, codes, quantiser, range);
}

Value* round_to_codes(Draft& draft, Value* x, const Quantiser& quantiser, Interval codes) {
  return reals_of(draft, nearest_codes(draft, x, quantiser, codes), quantiser, codes);
}

Value* bipolar(Draft& draft, Value* x, Value* scale) {
  Value* is_negative = pointwise(draft, "less", {x, draft.number(0)});
  Value* sign = pointwise(draft, "where", {is_negative, draft.number(-1), draft.number(1)});
  return reals_of(draft, sign, {scale}, {-1, 2});
}

Value* unpack_rows(Draft& draft, const Value& bytes, const Dims& dims, Count bits) {
  if (bits < 1 || 8 % bits != 0)
    throw InputError(
        fmt::format("cimsim computes values with 1, 2, 4 or 8 packed bits, not {}", bits));
  const Count row_bytes = bytes.size() / dims[0];
  if (!bytes.is_known() || row_bytes * 8 < checked_mul(dims[1], bits))
    throw InputError(fmt::format("its packed operand lacks the values of {}", describe(dims)));
  std::vector<double> codes;
  codes.reserve(element_count(dims));
  for (Count row = 0; row < dims[0]; ++row) {
    for (Count start = 0; start < dims[1] * bits; start += bits) {
      const Count byte = saturate(bytes.data[row * row_bytes + start / 8]);
      codes.push_back(static_cast<double>((byte >> (start % 8)) & ((1 << bits) - 1)));
    }
  }
  Value* unpacked =
      draft.constant(dims, std::move(codes), {ElementType::Kind::integer, bits, true});
  unpacked->name = bytes.name;
  return unpacked;
}

}  // namespace cimsim::onnx_import
