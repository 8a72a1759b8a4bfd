#pragma once

#include "mapper/graph/conv_transform.h"

namespace cimsim {

/// What a transform asks of the vector units, and the bits by which it widens each tensor.
struct TransformCosts {
  Count input_operations = 0;   ///< for each real number that it gives
  Count output_operations = 0;  ///< for each output
  Count input_growth = 0;
  Count weight_growth = 0;
  /// Over the conv's result. It is assumed that products are rounded, and keep the bits by which
  /// the two transforms can enlarge a value or its error.
  Count product_growth = 0;
};

TransformCosts costs_of(const ConvTransform& transform);

}  // namespace cimsim
