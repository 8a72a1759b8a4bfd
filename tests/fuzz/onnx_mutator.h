#pragma once

#include <string>
#include <string_view>

namespace cimsim {

/// The model with one field changed, or nothing if the bytes are no model. Changing bytes instead
/// nearly always breaks the format's lengths, and so tests only Protobuf.
std::string mutate_onnx(std::string_view bytes, unsigned seed);

}  // namespace cimsim
