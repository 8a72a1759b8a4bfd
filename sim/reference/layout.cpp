#include "sim/reference/kernels.h"

namespace cimsim {
namespace {

/// Each output is the element of operand 0 that `source(index)` names.
template <class Source>
Block move_elements(const Call& call, const Region& outputs, Source source) {
  const Block& data = call.block(0);
  return call.tabulate(outputs, [&](const Index& index) { return data.at(source(index)); });
}

Block reshape(const Call& call, const Region& outputs) {
  const Shape& from = call.input(0).shape;
  const Shape& to = call.result().shape;
  return move_elements(call, outputs, [&](const Index& output) {
    Count flat = 0;
    for (int axis = 0; axis < to.rank(); ++axis) flat = flat * to[axis] + output[axis];
    Index index(from.rank());
    for (int axis = from.rank() - 1; axis >= 0; --axis) {
      index[axis] = flat % from[axis];
      flat /= from[axis];
    }
    return index;
  });
}

Block transpose(const Call& call, const Region& outputs) {
  const PerAxis<int> permutation = call.axes("perm");
  return move_elements(call, outputs, [&](const Index& output) {
    Index index = output;
    for (int axis = 0; axis < output.rank(); ++axis) index[permutation[axis]] = output[axis];
    return index;
  });
}

Block slice(const Call& call, const Region& outputs) {
  const PerAxis<int> axes = call.axes("axis");
  const Index start = call.integers("start");
  const Index step = call.integers("step");
  return move_elements(call, outputs, [&](Index index) {
    for (int i = 0; i < axes.rank(); ++i) index[axes[i]] = start[i] + index[axes[i]] * step[i];
    return index;
  });
}

Block tile(const Call& call, const Region& outputs) {
  const Shape& shape = call.input(0).shape;
  return move_elements(call, outputs, [&](Index index) {
    for (int axis = 0; axis < shape.rank(); ++axis) index[axis] %= shape[axis];
    return index;
  });
}

Block gather(const Call& call, const Region& outputs) {
  const int gathered = call.axis();
  const int index_rank = call.input(1).shape.rank();
  const Shape& shape = call.input(0).shape;
  return move_elements(call, outputs, [&](const Index& output) {
    Index position;
    for (int axis = 0; axis < index_rank; ++axis) position.push_back(output[gathered + axis]);
    Index index;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      index.push_back(output[axis <= gathered ? axis : axis + index_rank - 1]);
    }
    index[gathered] = as_index(call.block(1).at(position), shape[gathered]);
    return index;
  });
}

Block depth_to_space(const Call& call, const Region& outputs) {
  const Count block = call.integer("block");
  const Count channels = call.result().shape[1];
  const bool channels_outermost = call.word("mode") == "crd";
  return move_elements(call, outputs, [&](const Index& output) {
    const Count within = output[2] % block * block + output[3] % block;
    const Count channel =
        channels_outermost ? output[1] * block * block + within : within * channels + output[1];
    return Index{output[0], channel, output[2] / block, output[3] / block};
  });
}

Block space_to_depth(const Call& call, const Region& outputs) {
  const Count block = call.integer("block");
  const Count channels = call.input(0).shape[1];
  return move_elements(call, outputs, [&](const Index& output) {
    const Count within = output[1] / channels;
    return Index{output[0], output[1] % channels, output[2] * block + within / block,
                 output[3] * block + within % block};
  });
}

Block concat(const Call& call, const Region& outputs) {
  const int axis = call.axis();
  return call.tabulate(outputs, [&](Index index) {
    int part = 0;
    for (; index[axis] >= call.input(part).shape[axis]; ++part) {
      index[axis] -= call.input(part).shape[axis];
    }
    return call.block(part).at(index);
  });
}

}  // namespace

Block evaluate_layout(const Call& call, const Region& outputs) {
  if (call.is("transpose") || call.is("relayout")) return transpose(call, outputs);
  if (call.is("concat")) return concat(call, outputs);
  if (call.is("slice")) return slice(call, outputs);
  if (call.is("tile")) return tile(call, outputs);
  if (call.is("gather")) return gather(call, outputs);
  if (call.is("depth_to_space")) return depth_to_space(call, outputs);
  if (call.is("space_to_depth")) return space_to_depth(call, outputs);
  ensure(call.is("reshape") || call.is("flatten") || call.is("identity"),
         "a layout type has no arithmetic");
  return reshape(call, outputs);
}

}  // namespace cimsim
