#pragma once

#include <optional>

#include "mapper/import/onnx/tensor_ops.h"

// The arithmetic of quantisers, for a draft that keeps values.

namespace cimsim::onnx_import {

inline constexpr ElementType kUnsignedByte{ElementType::Kind::integer, 8, true};

/// A real number is (code − zero_point) × scale. A null scale is 1, and a null zero-point 0.
struct Quantiser {
  Value* scale = nullptr;
  Value* zero_point = nullptr;
  std::optional<Count> axis;  ///< along which lists of them lie; without it they broadcast
  Count block = 0;            ///< indices of that axis that share one, where they have every axis
};

/// The values of an integer type.
Interval codes_of(ElementType type);

Value* encode(Draft& draft, Value* x, const Quantiser& quantiser, ElementType type);
/// The result says its step, so that a layer which reads it can use the model's own.
Value* decode(Draft& draft, Value* codes, const Quantiser& quantiser);
/// Both in turn.
Value* round_to_codes(Draft& draft, Value* x, const Quantiser& quantiser, Interval codes);
/// −scale below zero, and scale elsewhere.
Value* bipolar(Draft& draft, Value* x, Value* scale);

/// Unsigned codes from bytes, the first in the lowest bits. Each row starts at a byte.
Value* unpack_rows(Draft& draft, const Value& bytes, const Dims& dims, Count bits);

}  // namespace cimsim::onnx_import
