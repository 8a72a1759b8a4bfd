#include "mapper/graph/region.h"

#include "common/arithmetic.h"

namespace cimsim {

Count elements(const Shape& shape) {
  Count total = 1;
  for (const Count extent : shape) total = checked_mul(total, extent);
  return total;
}

Count elements(const Box& box) {
  Count total = 1;
  for (const Interval& interval : box) total *= interval.size();
  return total;
}

Count elements(const Region& region) {
  Count total = 1;
  for (const Range& range : region) total *= range.count;
  return total;
}

Box whole(const Shape& shape) {
  Box box;
  for (const Count extent : shape) box.push_back({0, extent});
  return box;
}

Box intersect(const Box& a, const Box& b) {
  Box common = a;
  for (int axis = 0; axis < a.rank(); ++axis) common[axis] = intersect(a[axis], b[axis]);
  return common;
}

Shape extents(const Box& box) {
  Shape shape;
  for (const Interval& interval : box) shape.push_back(interval.size());
  return shape;
}

Shape extents(const Region& region) {
  Shape shape;
  for (const Range& range : region) shape.push_back(range.count);
  return shape;
}

Region to_region(const Box& box) {
  Region region;
  for (const Interval& interval : box) region.push_back({interval.begin, interval.size(), 1});
  return region;
}

std::string to_string(const Shape& shape) {
  std::string text;
  for (const Count extent : shape) text += (text.empty() ? "" : "x") + std::to_string(extent);
  return text.empty() ? "1" : text;
}

std::string to_string(const Region& region) {
  std::string text;
  for (const Range& range : region) {
    if (!text.empty()) text += ", ";
    const Count end =
        range.count == 0 ? range.start : range.start + (range.count - 1) * range.step + 1;
    text += std::to_string(range.start) + ":" + std::to_string(end);
    if (range.step != 1) text += ":" + std::to_string(range.step);
  }
  return "[" + text + "]";
}

}  // namespace cimsim
