// Nodes that select some of a tensor's elements.

#include <fmt/core.h>

#include <algorithm>

#include "common/arithmetic.h"
#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

Range clamped_range(Count start, Count end, Count step, Count extent) {
  if (step == 0) throw InputError("a step must not be 0");
  if (extent == 0) return {};
  if (start < 0) start += extent;
  if (end < 0) end += extent;
  if (step > 0) {
    start = std::clamp<Count>(start, 0, extent);
    return {start, ceil_div(std::clamp(end, start, extent) - start, step), step};
  }
  start = std::clamp<Count>(start, 0, extent - 1);
  return {start, ceil_div(start - std::clamp<Count>(end, -1, start), -step), step};
}

Value* slice_node(const Call& call) {
  Value* x = call.input(0);
  const std::vector<Count> starts = call.integers_from("starts", 1);
  const std::vector<Count> ends = call.integers_from("ends", 2);
  Axes axes = call.integers_from("axes", 3);
  std::vector<Count> steps = call.integers_from("steps", 4);
  if (axes.empty()) axes = axis_range(0, std::ssize(starts));
  if (steps.empty()) steps.assign(starts.size(), 1);
  if (starts.size() != axes.size() || ends.size() != axes.size() || steps.size() != axes.size()) {
    throw InputError("its starts, ends, axes and steps differ in length");
  }
  axes = resolve_axes(axes, x->rank());
  std::vector<Range> ranges = whole_ranges(*x);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    ranges[axes[index]] =
        clamped_range(starts[index], ends[index], steps[index], x->dims[axes[index]]);
  }
  return slice(call.draft(), x, ranges);
}

Value* gather_node(const Call& call) {
  return gather(call.draft(), call.input(0), call.input(1), call.integer("axis", 0));
}

/// Where each position of `dims` lies in a tensor with these strides.
Value* offsets(Draft& draft, const Dims& dims, const Dims& strides) {
  Value* sum = draft.filled({}, 0, kInt64);
  for (Count axis = 0; axis < std::ssize(dims); ++axis) {
    Value* term = multiply(draft, counting(draft, dims[axis]), draft.integers({strides[axis]}));
    sum = add(draft, sum, reshape(draft, term, along_axis(std::ssize(dims), axis, dims[axis])));
  }
  return sum;
}

Value* gather_elements_node(const Call& call) {
  Value* x = call.input(0, 1);
  return gather_elements(call.draft(), x, call.input(1, x->rank(), x->rank()),
                         resolve_axis(call.integer("axis", 0), x->rank()));
}

Value* gather_nd(const Call& call) {
  Draft& draft = call.draft();
  Value* x = call.input(0, 1);
  Value* indices = call.input(1, 1);
  const Count first = call.integer("batch_dims", 0);
  const Count end = first + indices->dims.back();
  if (first < 0 || first >= indices->rank() || end > x->rank()) {
    throw InputError(fmt::format("indices of shape {} do not fit {}", describe(indices->dims),
                                 describe(x->dims)));
  }
  const Dims strides = row_major_strides(part(x->dims, 0, end));
  Value* wrapped = pointwise(draft, "mod", {indices, draft.integers(part(x->dims, first, end))});
  Value* rows =
      reduce(draft, "reduce_sum",
             multiply(draft, wrapped, draft.integers(part(strides, first, end))), {-1}, false);
  Dims batch_strides = part(strides, 0, first);
  batch_strides.resize(rows->dims.size(), 0);
  if (first > 0) rows = add(draft, rows, offsets(draft, rows->dims, batch_strides));
  const Dims table = joined({element_count(x->dims, 0, end)}, part(x->dims, end, x->rank()));
  return gather(draft, reshape(draft, x, table), rows, 0);
}

Value* trilu(const Call& call) {
  Draft& draft = call.draft();
  Value* x = call.input(0, 2);
  const bool keeps_upper = call.flag("upper", true);
  const Count diagonal = call.has_input(1) ? call.known_integer(1) : 0;
  Value* lower = lower_triangle(draft, x->dims[x->rank() - 2], x->dims.back(),
                                keeps_upper ? diagonal - 1 : diagonal);
  Value* zero = draft.filled({}, 0, x->type);
  return pointwise(draft, "where", {lower, keeps_upper ? zero : x, keeps_upper ? x : zero});
}

Value* one_hot(const Call& call) {
  Draft& draft = call.draft();
  Value* indices = call.input(0);
  const Count depth = call.known_integer(1);
  const Count axis = resolve_axis(call.integer("axis", -1), indices->rank() + 1);
  Dims dims = indices->dims;
  dims.insert(dims.begin() + axis, 1);
  Value* wrapped = pointwise(draft, "mod", {indices, draft.filled({}, static_cast<double>(depth))});
  Value* is_hot = pointwise(
      draft, "equal",
      {reshape(draft, wrapped, dims),
       reshape(draft, counting(draft, depth), along_axis(std::ssize(dims), axis, depth))});
  const Values levels = split(draft, call.input(2, 1, 1), 0, 2);
  return pointwise(draft, "where", {is_hot, levels[1], levels[0]});
}

}  // namespace

Value* gather_elements(Draft& draft, Value* x, Value* indices, Count axis) {
  Dims strides = row_major_strides(x->dims);
  Value* along =
      multiply(draft, pointwise(draft, "mod", {indices, draft.integers({x->dims[axis]})}),
               draft.integers({strides[axis]}));
  strides[axis] = 0;
  return gather(draft, reshape(draft, x, {x->size()}),
                add(draft, along, offsets(draft, indices->dims, strides)), 0);
}

Translators indexing_translators() {
  return {
      {"Slice", {slice_node}},
      {"Gather", {gather_node}},
      {"GatherElements", {gather_elements_node}},
      {"GatherND", {gather_nd}},
      {"Trilu", {trilu}},
      {"com.microsoft.Trilu", {trilu}},
      {"OneHot", {one_hot}},
  };
}

}  // namespace cimsim::onnx_import
