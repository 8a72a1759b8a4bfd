#pragma once

#include <string>

#include "common/units.h"
#include "mapper/graph/per_axis.h"

namespace cimsim {

/// Extents in the order that users write them: N, C, H, W or N, tokens, features.
using Shape = PerAxis<Count>;

/// The indices from `begin` up to, but without, `end`.
struct Interval {
  Count begin = 0;
  Count end = 0;

  Count size() const { return std::max<Count>(end - begin, 0); }
  bool empty() const { return end <= begin; }
  friend bool operator==(const Interval&, const Interval&) = default;
};

/// The indices start, start + step, ... of one axis.
struct Range {
  Count start = 0;
  Count count = 0;
  Count step = 1;

  friend bool operator==(const Range&, const Range&) = default;
};

/// A region without gaps.
using Box = PerAxis<Interval>;
using Region = PerAxis<Range>;

inline Interval intersect(Interval a, Interval b) {
  return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

/// The smallest interval that holds both.
inline Interval hull(Interval a, Interval b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

Count elements(const Shape& shape);
Count elements(const Box& box);
Count elements(const Region& region);

Box whole(const Shape& shape);
Box intersect(const Box& a, const Box& b);
Shape extents(const Box& box);
Shape extents(const Region& region);
Region to_region(const Box& box);

/// "1x64x56x56"
std::string to_string(const Shape& shape);
/// "[0:1, 0:64, 0:55:2, 0:55:2]"
std::string to_string(const Region& region);

}  // namespace cimsim
