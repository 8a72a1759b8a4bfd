#include "mapper/group/span.h"

namespace cimsim {

Region clip(const Region& span, const Box& box) {
  Region region = span;
  for (int axis = 0; axis < span.rank(); ++axis) region[axis] = clip(span[axis], box[axis]);
  return region;
}

Box bounds(const Region& region) {
  Box box;
  for (const Range& range : region) box.push_back(bounds(range));
  return box;
}

Box needed_box(const Access& access, const Shape& input, const Box& work, Interval reduction) {
  Box box;
  for (int axis = 0; axis < input.rank(); ++axis)
    box.push_back(access[axis].needs(work, reduction, input[axis]));
  return box;
}

}  // namespace cimsim
