#pragma once

#include <string_view>
#include <vector>

#include "common/units.h"

namespace cimsim::onnx_import {

/// One element from its bits. NaN for the small real types, which only ever hold weights.
double decode_element(Count type_code, std::uint64_t bits);
/// Little-endian elements. Empty if `bytes` is not `count` whole-byte elements of a known type.
std::vector<double> decode_elements(Count type_code, std::string_view bytes, Count count);

}  // namespace cimsim::onnx_import
