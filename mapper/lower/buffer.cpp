#include "mapper/lower/buffer.h"

namespace cimsim {
namespace {

// The axis along which two boxes that are otherwise equal meet.
int seam(const Box& a, const Box& b) {
  int found = kNone;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a[axis] == b[axis]) continue;
    if (found != kNone || (a[axis].end != b[axis].begin && b[axis].end != a[axis].begin)) {
      return kNone;
    }
    found = axis;
  }
  return found;
}

}  // namespace

bool overlaps(const Box& a, const Box& b) {
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (intersect(a[axis], b[axis]).empty()) return false;
  }
  return true;
}

void Buffer::split_at(const Box& box) {
  for (auto fragment = fragments.begin(); fragment != fragments.end(); ++fragment) {
    if (!overlaps(fragment->box, box)) continue;
    for (int axis = 0; axis < box.rank(); ++axis) {
      const Interval all = fragment->box[axis];
      const Interval inside = intersect(all, box[axis]);
      for (const Interval outside : {Interval{all.begin, inside.begin}, {inside.end, all.end}}) {
        fragment->box[axis] = outside;
        if (size(fragment->box) > Bits(0)) fragments.insert(fragment, *fragment);
      }
      fragment->box[axis] = inside;
    }
  }
  std::erase_if(fragments, [&](const Fragment& part) { return size(part.box) == Bits(0); });
}

void Buffer::merge_absent(std::list<Fragment>::iterator fragment, Count now, CommandQueue& queue) {
  for (auto other = fragments.begin(); other != fragments.end();) {
    const bool alike = other != fragment && !other->in_sram && other->copy == fragment->copy &&
                       other->last_touch != now;
    const int axis = alike ? seam(other->box, fragment->box) : kNone;
    if (axis == kNone) {
      ++other;
      continue;
    }
    fragment->box[axis] = hull(fragment->box[axis], other->box[axis]);
    fragment->ready = queue.join({fragment->ready, other->ready});
    fragments.erase(other);
    other = fragments.begin();
  }
}

}  // namespace cimsim
