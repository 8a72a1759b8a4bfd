#pragma once

#include <array>
#include <bitset>
#include <string_view>

namespace cimsim {

/// What makes an analog product differ from the exact product of the quantised operands.
enum class ErrorSource { adc, programming, read, on_off, drift, stuck, wire };

inline constexpr std::array<std::string_view, 7> kErrorSourceNames{
    "adc", "programming", "read", "on-off", "drift", "stuck", "wire"};
using ErrorSources = std::bitset<kErrorSourceNames.size()>;

}  // namespace cimsim
