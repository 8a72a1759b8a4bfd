#pragma once

#include <span>
#include <vector>

#include "mapper/graph/conv_transform.h"

namespace cimsim {

/// The three linear maps of a transform, for all spatial axes at once. Each is a list of rows.
struct TransformMatrices {
  using Matrix = std::vector<std::vector<double>>;

  Matrix input;    ///< for each point and part, over a patch
  Matrix weights;  ///< for each point and part, over a kernel
  Matrix output;   ///< for each output of a tile, over point, part of the input and of the weight
};

/// They are worked out once, and last as long as the thread.
const TransformMatrices& matrices_of(const ConvTransform& transform);

double dot(const std::vector<double>& row, std::span<const double> values);

}  // namespace cimsim
