#include "mapper/lower/need.h"

#include <algorithm>

namespace cimsim {
namespace {

// A box of a reshape's input that holds everything from the first element of `shown` to its last.
Box before_reshape(const Box& shown, const Shape& shape, const Shape& input) {
  Count first = 0;
  Count last = 0;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    first = first * shape[axis] + shown[axis].begin;
    last = last * shape[axis] + shown[axis].end - 1;
  }
  Box box = whole(input);
  for (int axis = input.rank() - 1; axis >= 0; --axis) {
    const Interval digits{first % input[axis], last % input[axis] + 1};
    first /= input[axis];
    last /= input[axis];
    if (first == last) box[axis] = digits;
  }
  return box;
}

}  // namespace

void add_value_needs(const GroupGraph& group, int id, const Box& box, const List<BufferId>& buffers,
                     std::vector<Need>& needs) {
  const GroupValue& value = group.values[id];
  if (elements(clip(value.span, box)) == 0) return;
  if (value.origin == GroupValue::Origin::view) {
    const Graph& graph = group.storage->graph();
    const bool reshapes =
        graph.op(graph.tensor(value.tensor).producer).view->kind == View::Kind::reshape;
    for (const Link& source : value.sources) {
      const Shape& shape = group.values[source.value].shape;
      Box part = needed_box(*source.access, shape, box, {0, 1});
      // A region function asks for merged axes whole, which a small piece may have no room for.
      if (reshapes) part = intersect(part, before_reshape(box, value.shape, shape));
      add_value_needs(group, source.value, part, buffers, needs);
    }
    return;
  }
  const BufferId buffer = buffers[id];
  const auto known = std::ranges::find(needs, buffer, &Need::buffer);
  if (known == needs.end()) {
    needs.push_back({buffer, box});
    return;
  }
  for (int axis = 0; axis < box.rank(); ++axis)
    known->box[axis] = hull(known->box[axis], box[axis]);
}

}  // namespace cimsim
