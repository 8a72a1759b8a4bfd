#pragma once

#include <string_view>

namespace cimsim::onnx_import {

inline constexpr int kMaxNesting = 64;

/// Refuses a model with too many nodes, or with graphs nested too deep. It skims the file's
/// fields, since a parsed node takes many times its size. A damaged file passes.
void check_wire_limits(std::string_view bytes);

}  // namespace cimsim::onnx_import
