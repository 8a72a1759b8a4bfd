#pragma once

#include <vector>

#include "mapper/graph/graph.h"

namespace cimsim {

/// Operators that a core runs in one go, so that only the last one's result reaches the SRAM.
/// All their results have the same shape.
struct Kernel {
  OpId main = kNone;
  /// Absorbed, in this order, into the weights and bias of `main`, a contraction. In DDR its
  /// weights are already scaled, and `bias` holds all the shifts and its own bias combined.
  std::vector<OpId> folded;
  TensorId bias = kNone;
  /// Element-wise operators that run, in this order, on the results before they leave the core.
  std::vector<OpId> inlined;
  TensorId result = kNone;
};

}  // namespace cimsim
