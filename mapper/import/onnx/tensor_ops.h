#pragma once

#include "mapper/import/onnx/draft.h"

// What translators build with. Each function checks its arguments, returns its operand where it
// would change nothing, and computes its result at once where the operands are known constants.

namespace cimsim::onnx_import {

Value* reshape(Draft& draft, Value* x, const Dims& dims);
/// With a new axis of extent 1.
Value* unsqueeze(Draft& draft, Value* x, Count axis);
Value* transpose(Draft& draft, Value* x, const Axes& permutation);
Value* swap_last_axes(Draft& draft, Value* x);
/// The ranges that select all of x.
std::vector<Range> whole_ranges(const Value& x);
/// One range for each axis. A step may be negative.
Value* slice(Draft& draft, Value* x, const std::vector<Range>& ranges);
Value* slice(Draft& draft, Value* x, Count axis, Range range);
/// The start of a cache. If that is an input, a smaller one takes its place, so that new tokens are
/// appended to it without a copy.
Value* leading_part(Draft& draft, Value* cache, const Dims& dims);
/// Equal parts.
Values split(Draft& draft, Value* x, Count axis, Count parts);
Value* concat(Draft& draft, Values parts, Count axis);
Value* gather(Draft& draft, Value* x, Value* indices, Count axis);
Value* expand(Draft& draft, Value* x, const Dims& dims);
/// The same elements, known by another type.
Value* retype(Draft& draft, Value* x, ElementType type);

Value* pointwise(Draft& draft, std::string op, Values operands, Attributes attributes = {});
Value* add(Draft& draft, Value* a, Value* b);
Value* multiply(Draft& draft, Value* a, Value* b);
/// x × scale + shift. Either may be null.
Value* scale_and_shift(Draft& draft, Value* x, Value* scale, Value* shift);
/// `op` is reduce_sum, reduce_mean, reduce_max or reduce_min; on constants also reduce_prod.
Value* reduce(Draft& draft, const std::string& op, Value* x, Axes axes, bool keep_dims);
/// A norm without parameters. A scale and shift after it become its parameters later.
Value* normalise(Draft& draft, const std::string& op, Value* x, const Axes& axes, double epsilon);

/// As NumPy's, plus a bias that may be null.
Value* matmul(Draft& draft, Value* a, Value* b, Value* bias = nullptr);
/// x × weightᵀ + bias. The weight's axes are outputs, inputs.
Value* linear(Draft& draft, Value* x, Value* weight, Value* bias = nullptr);

/// 0 above and to the right of the given diagonal and 1 elsewhere, as booleans.
Value* lower_triangle(Draft& draft, Count rows, Count columns, Count diagonal);
/// 0, 1, 2 and so on.
Value* counting(Draft& draft, Count count);

}  // namespace cimsim::onnx_import
