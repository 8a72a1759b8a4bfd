#pragma once

#include "mapper/graph/axis_map.h"

// A span is all that a group needs of a tensor. It may skip indices: a 1×1 conv with stride 2 needs
// every second row. Tiles are plain boxes, and these functions turn one form into the other.

namespace cimsim {

/// The part of `span` that lies within `interval`.
inline Range clip(const Range& span, Interval interval) {
  if (span.step == 1) {
    const Interval common = intersect(interval, {span.start, span.start + span.count});
    return {common.begin, common.size(), 1};
  }
  const Count first = std::max<Count>(ceil_div(interval.begin - span.start, span.step), 0);
  const Count end = std::min(ceil_div(interval.end - span.start, span.step), span.count);
  return {span.start + first * span.step, std::max<Count>(end - first, 0), span.step};
}

Region clip(const Region& span, const Box& box);

/// From a range's first index to its last.
inline Interval bounds(const Range& range) {
  return {range.start, range.start + (range.count == 0 ? 0 : (range.count - 1) * range.step + 1)};
}

Box bounds(const Region& region);

/// What the outputs `work` need of an input of this shape, over a part of the reduction.
Box needed_box(const Access& access, const Shape& input, const Box& work, Interval reduction);

}  // namespace cimsim
