#pragma once

#include "common/arithmetic.h"
#include "mapper/graph/region.h"

namespace cimsim {

/// One axis of a region function: which indices of an input's axis an operator's work needs.
/// Index i of the `source` axis needs the blocks from ⌊(i × stride + first) / divisor⌋ to
/// ⌊(i × stride + last) / divisor⌋, each `block` indices long, clipped to the input. A map may ask
/// for more than the operator reads, never for less. It never runs backwards: a reversed axis is
/// mapped as a fixed one.
struct AxisMap {
  /// The source of an axis that needs `first` to `last` whatever is computed.
  static constexpr int kFixed = -1;
  /// The source of an axis that follows the operator's splittable reduction.
  static constexpr int kReduction = kMaxRank;

  int source = kFixed;  ///< an axis of the output, or one of the above
  Count stride = 1;
  Count first = 0;
  Count last = 0;
  Count tap_step = 1;  ///< between the indices that are read from `first` to `last`: a dilation
  Count divisor = 1;
  Count block = 1;
  /// The operator's reduction goes over the indices of each block, as in a grouped conv.
  bool reduces_blocks = false;

  static AxisMap follows(int axis) { return {.source = axis}; }
  static AxisMap all(Count extent) { return {.source = kFixed, .last = extent - 1}; }

  bool is_identity() const {
    return source != kFixed && stride == 1 && first == 0 && last == 0 && divisor == 1 && block == 1;
  }

  /// What the source's indices `work` need of an axis that is `extent` long.
  Interval needs(Interval work, Count extent) const {
    if (source == kFixed) return intersect({first, last + 1}, {0, extent});
    if (work.empty()) return {};
    Count low = work.begin * stride + first;
    Count high = (work.end - 1) * stride + last;
    if (divisor != 1) {
      low = floor_div(low, divisor);
      high = floor_div(high, divisor);
    }
    return intersect({low * block, (high + 1) * block}, {0, extent});
  }

  /// Likewise for the outputs `work`, and a part of the reduction.
  Interval needs(const Box& work, Interval reduction, Count extent) const {
    if (source == kFixed || source == kReduction) return needs(reduction, extent);
    const Interval blocks = needs(work[source], extent);
    if (!reduces_blocks || blocks.empty()) return blocks;
    return {blocks.begin + reduction.begin, blocks.end - block + reduction.end};
  }

  friend bool operator==(const AxisMap&, const AxisMap&) = default;
};

/// The region function of one input: a map for each of that input's axes. No two of them have the
/// same source, and an axis of extent 1 is `all(1)` unless some outputs do not need it.
using Access = PerAxis<AxisMap>;

}  // namespace cimsim
