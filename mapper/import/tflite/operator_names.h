#pragma once

#include <string>

#include "common/units.h"

namespace cimsim::tflite {

/// "CONV_2D" for 3, and "BUILTIN_999" for a code that has no name here.
std::string builtin_name(Count code);

}  // namespace cimsim::tflite
