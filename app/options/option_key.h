#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace cimsim {

/// An option as files spell it: "weight-bits" gives "weight_bits".
inline std::string key_of_option(std::string_view option) {
  std::string key(option);
  std::ranges::replace(key, '-', '_');
  return key;
}

}  // namespace cimsim
