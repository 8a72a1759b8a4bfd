#include "mapper/placement/pixel_packing.h"

#include <algorithm>
#include <numeric>

namespace cimsim {

PixelPacking::PixelPacking(const CoreModel& core, const Stage& stage) {
  const Contraction& contraction = *stage.op->contraction;
  const int axis = stage.shape.rank() - 1;
  if (!stage.op->channels_last || contraction.column_axis == kNone || stage.matrix_axes[axis])
    return;
  const Count side_by_side = core.outputs_per_macro(stage.weight_bits) /
                             (stage.shape[contraction.column_axis] / contraction.groups);
  const AxisMap& map = (*stage.operands[stage.moving].access)[axis];
  const Count taps = (map.last - map.first) / map.tap_step + 1;
  if (side_by_side < 2 || contraction.axis_work[axis] != stage.shape[axis] * taps ||
      !stage.has_constant_matrix || map.source != axis || map.divisor != 1 ||
      elements(contraction.axis_work) != elements(stage.shape) * contraction.taps) {
    return;
  }
  most_pixels_ = std::min(side_by_side, stage.shape[axis]);
  taps_ = taps;
  const Count common = std::gcd(map.stride, map.tap_step);
  stride_ = map.stride / common;
  dilation_ = map.tap_step / common;
}

// Tap t of pixel p reads the same input as tap t − stride of pixel p + dilation.
Count PixelPacking::inputs(Count pixels) const {
  return pixels * taps_ -
         std::max<Count>(pixels - dilation_, 0) * std::max<Count>(taps_ - stride_, 0);
}

}  // namespace cimsim
