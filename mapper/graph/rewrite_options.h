#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/sparsity.h"

namespace cimsim {

/// How a conv is computed.
enum class ConvMethod { direct, winograd, winograd4, fft, automatic };

inline constexpr std::array<std::string_view, 5> kConvMethodNames{"direct", "winograd", "winograd4",
                                                                  "fft", "auto"};

/// One change to the operators that a name, a block or a glob stands for.
struct Override {
  std::string text;  ///< GLOB:KEY=VALUE
  std::string glob;
  /// Exactly one of these is set.
  std::optional<Count> bits;
  std::optional<Count> weight_bits;
  std::optional<Sparsity> sparsity;
  std::optional<ConvMethod> method;
};

/// What is done to a network after it has been read.
struct RewriteOptions {
  ConvMethod conv = ConvMethod::direct;  ///< for the convs that name no method
  std::vector<Override> overrides;       ///< a later one wins
  /// The graph is a few layers of a network, so a glob may well match nothing.
  bool is_excerpt = false;
};

}  // namespace cimsim
