#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "mapper/graph/operators/inference.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {
namespace {

Access whole_access(const Shape& shape) {
  Access access;
  for (const Count extent : shape) access.push_back(AxisMap::all(extent));
  return access;
}

/// Matches the shortest runs of axes with equal products. Only a run's outermost axis can follow.
Access reshape_access(const Shape& input, const Shape& output) {
  Access access = whole_access(input);
  int from = 0;
  int to = 0;
  while (true) {
    while (from < input.rank() && input[from] == 1) ++from;
    if (from == input.rank()) return access;
    while (output[to] == 1) ++to;
    const int outer_from = from;
    const int outer_to = to;
    Count taken = input[from++];
    Count made = output[to++];
    while (taken != made) {
      if (taken < made) {
        taken *= input[from++];
      } else {
        made *= output[to++];
      }
    }
    const Count stride = made / output[outer_to];
    access[outer_from] = {.source = outer_to,
                          .stride = stride,
                          .last = stride - 1,
                          .divisor = taken / input[outer_from]};
  }
}

void reshape_to(Inference& in, const Shape& shape) {
  in.expect_operands(1, 1);
  in.output = shape;
  in.op.access = {reshape_access(in.shape(0), shape)};
  in.op.view = View{.kind = View::Kind::reshape};
}

void infer_reshape(Inference& in) {
  const Shape x = in.shape(0);
  const Shape written = in.to_shape(in.integers("shape"));
  Shape shape = written;
  int open_axis = kNone;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == 0 && axis < x.rank()) shape[axis] = x[axis];
    if (shape[axis] == -1 && open_axis == kNone) {
      open_axis = axis;
      shape[axis] = 1;
    }
    if (shape[axis] < 1) {
      in.fail(fmt::format("shape has {} on axis {}; give extents, 0 to keep one, or a single -1",
                          shape[axis], axis));
    }
  }
  if (open_axis != kNone) shape[open_axis] = elements(x) / elements(shape);
  if (elements(shape) != elements(x)) {
    in.fail(fmt::format("shape is {}, which cannot hold the {} elements of its input of {}",
                        to_string(written), elements(x), to_string(x)));
  }
  in.record("shape", shape);
  reshape_to(in, shape);
}

void infer_flatten(Inference& in) {
  const Shape x = in.shape(0);
  // Unlike other axes, this one may lie just past the last.
  const bool at_end = in.integer("axis", -kMaxTensorElements, 1) == x.rank();
  const int split = at_end ? x.rank() : in.axis("axis", x.rank(), 1);
  Count outer = 1;
  for (int axis = 0; axis < split; ++axis) outer *= x[axis];
  reshape_to(in, {outer, elements(x) / outer});
}

void permute(Inference& in, const std::optional<std::vector<Count>>& fallback) {
  in.expect_operands(1, 1);
  const Shape x = in.shape(0);
  const PerAxis<int> permutation = in.axes("perm", x.rank(), fallback);
  if (permutation.rank() != x.rank()) {
    in.fail(fmt::format("perm has {} axes, but its input is {}", permutation.rank(), to_string(x)));
  }
  Access access(x.rank());
  for (int axis = 0; axis < x.rank(); ++axis) {
    in.output.push_back(x[permutation[axis]]);
    access[permutation[axis]] = AxisMap::follows(axis);
  }
  in.op.access = {access};
  in.op.view = View{.kind = View::Kind::transpose, .permutation = permutation};
}

void infer_relayout(Inference& in) {
  std::vector<Count> unchanged(static_cast<std::size_t>(in.shape(0).rank()));
  std::iota(unchanged.begin(), unchanged.end(), 0);
  permute(in, unchanged);
  in.op.view->always_copies = true;
}

void infer_concat(Inference& in) {
  const Shape first = in.shape(0);
  const int axis = in.axis("axis", first.rank(), first.rank() > 1 ? 1 : 0);
  Count length = 0;
  for (const Operand& part : in.operands) {
    Shape others = part.shape;
    others[axis] = first[axis];
    if (others != first) {
      in.fail(fmt::format("its inputs are {} and {}, but may differ only on axis {}",
                          to_string(first), to_string(part.shape), axis));
    }
    Access access = identity_access(first.rank());
    access[axis].first = access[axis].last = -length;
    in.op.access.push_back(access);
    length = checked_add(length, part.shape[axis]);
  }
  in.output = first;
  in.output[axis] = length;
  in.op.view = View{.kind = View::Kind::concat, .axis = axis};
}

void infer_slice(Inference& in) {
  in.expect_operands(1, 1);
  const Shape x = in.shape(0);
  const PerAxis<int> axes = in.axes("axis", x.rank());
  const int count = axes.rank();
  const Counts start = in.per_axis("start", count, 0, Counts(count, 0));
  const Counts step = in.per_axis("step", count, -kMaxTensorElements, Counts(count, 1));
  Counts available;
  for (int i = 0; i < count; ++i) {
    if (step[i] == 0) in.fail("step must not be 0");
    if (start[i] >= x[axes[i]]) {
      in.fail(fmt::format("start is {}, but axis {} is {} long", start[i], axes[i], x[axes[i]]));
    }
    available.push_back(1 + (step[i] > 0 ? x[axes[i]] - 1 - start[i] : -start[i]) / step[i]);
  }
  const Counts size = in.per_axis("size", count, 1, available);
  View view{.kind = View::Kind::slice, .slice = to_region(whole(x))};
  Access access = identity_access(x.rank());
  for (int i = 0; i < count; ++i) {
    if (size[i] > available[i]) {
      in.fail(fmt::format("size is {}, but axis {} has only {} from index {}", size[i], axes[i],
                          available[i], start[i]));
    }
    const Count stride = size[i] == 1 ? 1 : step[i];
    view.slice[axes[i]] = {start[i], size[i], stride};
    access[axes[i]] =
        stride > 0
            ? AxisMap{.source = axes[i], .stride = stride, .first = start[i], .last = start[i]}
            : AxisMap{.first = start[i] + (size[i] - 1) * stride, .last = start[i]};
  }
  in.output = extents(view.slice);
  in.op.access = {access};
  if (std::ranges::all_of(view.slice, [](const Range& range) { return range.step > 0; })) {
    in.op.view = view;
  }
}

/// The indices that a gather may read: those between the extremes if the values are known.
AxisMap gathered_axis(const Inference& in, const Tensor& indices, Count extent) {
  if (indices.values.empty()) return AxisMap::all(extent);
  AxisMap map{.first = extent, .last = 0};
  for (const double value : indices.values) {
    if (std::isnan(value) || value < static_cast<double>(-extent) ||
        value >= static_cast<double>(extent)) {
      in.fail(fmt::format("an index is {}, but the axis is {} long", value, extent));
    }
    const Count index = (static_cast<Count>(value) + extent) % extent;
    map.first = std::min(map.first, index);
    map.last = std::max(map.last, index);
  }
  return map;
}

void infer_gather(Inference& in) {
  in.expect_operands(2, 2);
  const Shape x = in.shape(0);
  const Shape indices = in.shape(1);
  const int gathered = in.axis("axis", x.rank(), 0);
  std::vector<Count> result;
  Access data;
  Access positions;
  const auto follow = [&result](Access& access, Count extent) {
    access.push_back(AxisMap::follows(static_cast<int>(result.size())));
    result.push_back(extent);
  };
  for (int axis = 0; axis < gathered; ++axis) follow(data, x[axis]);
  data.push_back(gathered_axis(in, in.graph().tensor(in.operand(1).id), x[gathered]));
  for (const Count extent : indices) follow(positions, extent);
  for (int axis = gathered + 1; axis < x.rank(); ++axis) follow(data, x[axis]);
  in.output = in.to_shape(result);
  in.op.access = {data, positions};
}

void infer_tile(Inference& in) {
  in.expect_operands(1, 1);
  in.output = in.shape(0);
  const Counts copies = in.per_axis("copies", in.output.rank(), 1);
  in.op.access = {identity_access(in.output.rank())};
  for (int axis = 0; axis < in.output.rank(); ++axis) {
    if (copies[axis] > 1) in.op.access[0][axis] = AxisMap::all(in.output[axis]);
    in.output[axis] = checked_mul(in.output[axis], copies[axis]);
  }
}

Count read_block(Inference& in) {
  in.expect_operands(1, 1);
  in.expect_spatial_axes(2, 2);
  in.op.channels_last = true;
  return in.integer("block", 1);
}

void infer_depth_to_space(Inference& in) {
  const Count block = read_block(in);
  const Count area = checked_mul(block, block);
  const Shape x = in.shape(0);
  if (x[1] % area != 0) {
    in.fail(fmt::format("block is {}, but its square must divide the {} channels", block, x[1]));
  }
  const bool channels_outermost = in.word("mode", {"dcr", "crd"}) == "crd";
  in.output = {x[0], x[1] / area, x[2] * block, x[3] * block};
  in.op.access = {{AxisMap::follows(0),
                   channels_outermost ? AxisMap{.source = 1, .block = area} : AxisMap::all(x[1]),
                   {.source = 2, .divisor = block},
                   {.source = 3, .divisor = block}}};
}

void infer_space_to_depth(Inference& in) {
  const Count block = read_block(in);
  const Shape x = in.shape(0);
  if (x[2] % block != 0 || x[3] % block != 0) {
    in.fail(fmt::format("block is {}, but must divide the height and width of {}", block,
                        to_string(x)));
  }
  in.output = {x[0], x[1] * block * block, x[2] / block, x[3] / block};
  in.op.access = {{AxisMap::follows(0),
                   AxisMap::all(x[1]),
                   {.source = 2, .stride = block, .last = block - 1},
                   {.source = 3, .stride = block, .last = block - 1}}};
}

}  // namespace

std::vector<OperatorType> layout_types() {
  constexpr OpKind kKind = OpKind::layout;
  return {
      {"reshape", kKind, infer_reshape, {"shape"}},
      {"flatten", kKind, infer_flatten, {"axis"}},
      {"identity", kKind, [](Inference& in) { reshape_to(in, in.shape(0)); }, {}},
      {"transpose", kKind, [](Inference& in) { permute(in, std::nullopt); }, {"perm"}},
      {"relayout", kKind, infer_relayout, {"perm"}},
      {"concat", kKind, infer_concat, {"axis"}},
      {"slice", kKind, infer_slice, {"axis", "start", "size", "step"}},
      {"gather", kKind, infer_gather, {"axis"}},
      {"tile", kKind, infer_tile, {"copies"}},
      {"depth_to_space", kKind, infer_depth_to_space, {"block", "mode"}},
      {"space_to_depth", kKind, infer_space_to_depth, {"block"}},
  };
}

}  // namespace cimsim
