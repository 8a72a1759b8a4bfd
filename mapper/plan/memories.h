#pragma once

#include "mapper/graph/graph.h"

namespace cimsim {

/// A local SRAM goes by the number of its core, or in a plan by that of its kind. This stands for
/// the shared SRAM in the same places.
inline constexpr int kSharedSram = kNone;

}  // namespace cimsim
