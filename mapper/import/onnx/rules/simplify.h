#pragma once

#include "mapper/import/onnx/tensor_ops.h"

namespace cimsim::onnx_import {

/// Replaces `outputs` by values that compute the same with fewer operators.
void simplify(Draft& draft, Values& outputs);

/// The simplest form of a value whose operands are already in theirs. Rules call it on each value
/// that they make.
Value* simplified(Draft& draft, Value* value);

/// A rule returns a simpler value with the same shape and meaning, or null. It changes no value,
/// since others may still use them.
using Rule = Value* (*)(Draft& draft, Value* value);

// Arithmetic.
Value* drop_neutral_operand(Draft& draft, Value* value);
Value* drop_expanded_operand(Draft& draft, Value* value);
Value* recognise_activation(Draft& draft, Value* value);
Value* recognise_channel_affine(Draft& draft, Value* value);

// Norms.
Value* recognise_norm(Draft& draft, Value* value);
Value* recognise_keras_layernorm(Draft& draft, Value* value);
Value* recognise_groupnorm(Draft& draft, Value* value);
Value* absorb_norm_parameter(Draft& draft, Value* value);

// Layout.
Value* merge_views(Draft& draft, Value* value);
Value* sink_transpose(Draft& draft, Value* value);
Value* absorb_pad(Draft& draft, Value* value);
Value* recognise_global_pool(Draft& draft, Value* value);
Value* share_repeated_heads(Draft& draft, Value* value);

/// The last two extents; none if there are fewer.
Dims matrix_of(const Value& value);
/// The only axis of `result` along which a constant operand varies.
std::optional<Count> varying_axis(const Value& constant, const Value& result);

}  // namespace cimsim::onnx_import
