#pragma once

#include <string>
#include <string_view>

namespace cimsim {

/// Any bytes as a JSON string, in quotes. Also safe inside an HTML script element.
std::string json_string(std::string_view text);

}  // namespace cimsim
