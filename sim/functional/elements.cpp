#include "sim/functional/elements.h"

#include "sim/functional/verification.h"

namespace cimsim::functional {
namespace {

std::string why_missing(double value) {
  if (has_mark(value, Mark::absent)) return "is not there";
  if (has_mark(value, Mark::unwritten)) return "has not been written";
  if (has_mark(value, Mark::overwritten)) return "has been overwritten";
  return "is not among its operands";
}

Index reshaped(const Index& index, const Shape& from, const Shape& to) {
  Count flat = 0;
  for (int axis = 0; axis < from.rank(); ++axis) flat = flat * from[axis] + index[axis];
  Index result = to;
  for (int axis = to.rank() - 1; axis >= 0; --axis) {
    result[axis] = flat % to[axis];
    flat /= to[axis];
  }
  return result;
}

}  // namespace

void fail_missing(const Block& block, const Index& index, double value) {
  throw VerificationError("needs " + block.name() + to_string(block.region()) + ", but element " +
                          index_text(index) + " " + why_missing(value));
}

void require_present(const Block& block) {
  if (std::ranges::none_of(block.values(), is_missing)) return;
  for_each_index(block.region(), [&](const Index& index) {
    if (is_missing(block.at(index))) fail_missing(block, index, block.at(index));
  });
}

bool contains(const Box& outer, const Box& inner) {
  return outer.rank() == inner.rank() && intersect(outer, inner) == inner;
}

Box bounding_box(const Region& region) {
  Box box;
  for (const Range& range : region) {
    box.push_back({range.start, range.start + (range.count - 1) * range.step + 1});
  }
  return box;
}

std::string to_string(const Box& box) { return to_string(to_region(box)); }

PairedOffsets paired_offsets(const Region& a, const Region& b, const Region& region) {
  // Axes with one index join the first entry, so that the innermost loop is a long one.
  PairedOffsets axes{{{0, 0}}};
  if (elements(a) == 0 || elements(b) == 0) return {};
  Count stride_a = elements(a);
  Count stride_b = elements(b);
  for (int axis = 0; axis < region.rank(); ++axis) {
    stride_a /= a[axis].count;
    stride_b /= b[axis].count;
    std::vector<std::pair<Count, Count>> offsets;
    offsets.reserve(static_cast<std::size_t>(region[axis].count));
    for (Count i = 0; i < region[axis].count; ++i) {
      const Count index = region[axis].start + i * region[axis].step;
      const Count in_a = place_in(a[axis], index);
      const Count in_b = place_in(b[axis], index);
      if (in_a != kNotInRange && in_b != kNotInRange)
        offsets.emplace_back(in_a * stride_a, in_b * stride_b);
    }
    if (offsets.empty()) return {};
    if (offsets.size() > 1) {
      axes.push_back(std::move(offsets));
    } else {
      axes[0][0].first += offsets[0].first;
      axes[0][0].second += offsets[0].second;
    }
  }
  return axes;
}

void copy_shared(Block& target, const Block& source, const Region& region) {
  for_each_shared(target, source, region, [](double& to, double from) { to = from; });
}

Block SparseTensor::read(const Region& region) const {
  Block values(tensor_->name, region, marked(Mark::absent));
  if (block_) copy_shared(values, *block_, region);
  return values;
}

double SparseTensor::at(const Index& index) const {
  return block_ && block_->holds(index) ? block_->at(index) : marked(Mark::absent);
}

void SparseTensor::write(const Block& values) {
  if (values.values().empty()) return;
  cover(bounding_box(values.region()));
  copy_shared(*block_, values, values.region());
}

void SparseTensor::cover(const Box& box) {
  Box grown = box;
  if (block_) {
    grown = bounding_box(block_->region());
    if (contains(grown, box)) return;
    // Each axis that grows at least doubles, so that a tensor is copied only a few times.
    for (int axis = 0; axis < box.rank(); ++axis) {
      const Interval old = grown[axis];
      Interval& now = grown[axis];
      if (box[axis].begin < old.begin) now.begin = old.begin - old.size();
      if (box[axis].end > old.end) now.end = old.end + old.size();
      now = intersect(hull(now, box[axis]), {0, tensor_->shape[axis]});
    }
  }
  Block larger(tensor_->name, to_region(grown), marked(Mark::absent));
  if (block_) copy_shared(larger, *block_, block_->region());
  block_ = std::move(larger);
}

Element element_behind(const Graph& graph, const Element& shown) {
  const Tensor& result = graph.tensor(shown.tensor);
  const Operator& op = graph.op(result.producer);
  const View& view = *op.view;
  Element behind{op.inputs[0], shown.index};
  switch (view.kind) {
    case View::Kind::reshape:
      behind.index = reshaped(shown.index, result.shape, graph.tensor(behind.tensor).shape);
      break;
    case View::Kind::transpose:
      for (int axis = 0; axis < result.shape.rank(); ++axis) {
        behind.index[view.permutation[axis]] = shown.index[axis];
      }
      break;
    case View::Kind::slice:
      for (int axis = 0; axis < result.shape.rank(); ++axis) {
        behind.index[axis] = view.slice[axis].start + shown.index[axis] * view.slice[axis].step;
      }
      break;
    case View::Kind::concat:
      for (const TensorId part : op.inputs) {
        behind.tensor = part;
        const Count extent = graph.tensor(part).shape[view.axis];
        if (behind.index[view.axis] < extent) break;
        behind.index[view.axis] -= extent;
      }
      break;
  }
  return behind;
}

}  // namespace cimsim::functional
