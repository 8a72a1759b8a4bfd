#pragma once

#include <span>
#include <string_view>

#include "mapper/import/onnx/draft.h"

namespace cimsim::onnx_import {

/// One element of an element-wise operator's result, from one of each operand. NaN if an operand is
/// unknown, or if the operator is not among those that constants are folded through.
double compute_element(const Value& result, std::span<const double> operands);

/// An operator that works on each element alone, and has no axis among its attributes.
bool is_pointwise(std::string_view op);

}  // namespace cimsim::onnx_import
