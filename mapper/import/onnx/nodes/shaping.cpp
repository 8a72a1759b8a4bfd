// Nodes that keep all of a tensor's elements and change its shape.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/arithmetic.h"
#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

/// A target shape that is an input, or lies wholly or partly in absent external data. The file's
/// declaration of the result fills the gaps, and the element count fills one more.
Dims guessed_target(const Call& call, const Value& x, const Value& target) {
  const Dims* declared = call.declared_output();
  const Count rank = target.size();
  if (rank > kMaxRank) call.known_reals(1);
  Dims dims(rank, -1);
  if (declared != nullptr && std::ssize(*declared) == rank) dims = *declared;
  for (Count axis = 0; axis < std::ssize(target.data); ++axis) {
    if (target.data[axis] > 0) dims[axis] = saturate(target.data[axis]);
  }
  const bool is_flattening = rank == 2 && x.rank() > 2;
  if (dims == Dims{-1, -1} && is_flattening && target.is_constant()) dims[0] = x.dims[0];
  if (std::ranges::count(dims, -1) > 1) call.known_reals(1);
  call.draft().note(fmt::format("the target shape of {} is not in the file, so it was inferred",
                                call.node().name));
  return dims;
}

Value* reshape_node(const Call& call) {
  Value* x = call.input(0);
  const Value* target = call.optional_input(1);
  const bool is_absent = target != nullptr && !target->is_known() &&
                         (target->is_constant() || call.declared_output() != nullptr);
  Dims dims = is_absent ? guessed_target(call, *x, *target) : call.integers_from("shape", 1);
  call.follow_batch(*x, dims);
  for (Count axis = 0; axis < std::min(std::ssize(dims), x->rank()); ++axis) {
    if (dims[axis] == 0 && !call.flag("allowzero")) dims[axis] = x->dims[axis];
  }
  if (const auto open = std::ranges::find(dims, -1); open != dims.end()) {
    *open = 1;
    const Count rest = std::max<Count>(element_count(dims), 1);
    if (x->size() % rest != 0) {
      *open = -1;
      throw InputError(
          fmt::format("{} cannot be reshaped to {}", describe(x->dims), describe(dims)));
    }
    *open = x->size() / rest;
  }
  return reshape(call.draft(), x, dims);
}

Value* flatten(const Call& call) {
  Value* x = call.input(0);
  Count axis = call.integer("axis", 1);
  if (axis != x->rank()) axis = resolve_axis(axis, x->rank());
  return reshape(call.draft(), x,
                 {element_count(x->dims, 0, axis), element_count(x->dims, axis, x->rank())});
}

Value* squeeze(const Call& call) {
  Value* x = call.input(0);
  const Axes axes = resolve_axes(call.integers_from("axes", 1), x->rank());
  Dims dims;
  for (Count axis = 0; axis < x->rank(); ++axis) {
    if (!contains(axes, axis)) dims.push_back(x->dims[axis]);
  }
  return reshape(call.draft(), x, axes.empty() ? without_unit_axes(dims) : dims);
}

Value* unsqueeze_node(const Call& call) {
  Value* x = call.input(0);
  Axes axes = call.integers_from("axes", 1);
  if (std::ssize(axes) > kMaxRank) throw InputError("it adds more axes than a tensor may have");
  axes = resolve_axes(axes, x->rank() + std::ssize(axes));
  std::ranges::sort(axes);
  Dims dims = x->dims;
  for (const Count axis : axes) dims.insert(dims.begin() + axis, 1);
  return reshape(call.draft(), x, dims);
}

Value* transpose_node(const Call& call) {
  Value* x = call.input(0);
  Axes order = call.integers("perm");
  if (order.empty()) {
    order = axis_range(0, x->rank());
    std::ranges::reverse(order);
  }
  Value* result = transpose(call.draft(), x, order);
  if (!call.scope().keep_layout_ops || result == x || result->is_constant()) return result;
  return call.draft().apply("relayout", {x}, result->attributes, result->dims);
}

Value* concat_node(const Call& call) {
  return concat(call.draft(), call.inputs(), call.integer("axis", 1));
}

Value* expand_node(const Call& call) {
  Dims dims = call.known_integers(1);
  // PyTorch's -1, for an extent that stays, reaches some files.
  std::ranges::replace(dims, -1, 1);
  return expand(call.draft(), call.input(0), dims);
}

Value* tile(const Call& call) {
  Draft& draft = call.draft();
  Value* x = call.input(0);
  const Dims copies = call.known_integers(1);
  if (std::ssize(copies) != x->rank()) throw InputError("it needs one count for each axis");
  Dims dims;
  Dims spread;
  Dims repeated;
  bool only_broadcasts = true;
  for (Count axis = 0; axis < x->rank(); ++axis) {
    dims.push_back(checked_mul(x->dims[axis], copies[axis]));
    spread = joined(spread, {1, x->dims[axis]});
    repeated = joined(repeated, {copies[axis], x->dims[axis]});
    only_broadcasts = only_broadcasts && (copies[axis] == 1 || x->dims[axis] == 1);
  }
  if (only_broadcasts) return expand(draft, x, dims);
  if (!x->is_constant()) return draft.apply("tile", {x}, {{"copies", copies}}, dims);
  return reshape(draft, expand(draft, reshape(draft, x, spread), repeated), dims);
}

Value* depth_to_space(const Call& call) {
  const std::string mode = call.word("mode", {"DCR", "CRD"}) == "CRD" ? "crd" : "dcr";
  return call.draft().apply("depth_to_space", {call.input(0)},
                            {{"block", call.integer("blocksize")}, {"mode", mode}});
}

Value* space_to_depth(const Call& call) {
  return call.draft().apply("space_to_depth", {call.input(0)},
                            {{"block", call.integer("blocksize")}});
}

Value* dropout(const Call& call) {
  Value* x = call.input(0);
  const Value* ratio = call.optional_input(1);
  const Value* is_training = call.optional_input(2);
  if (is_training != nullptr && is_training->scalar() != 0.0 &&
      (ratio == nullptr || ratio->scalar() != 0.0)) {
    call.draft().note("Dropout nodes are in training mode; they were left out, as in inference");
  }
  if (call.output_count() > 1) call.set_output(1, call.draft().filled(x->dims, 1, kBoolean));
  return x;
}

}  // namespace

Translators shaping_translators() {
  return {
      {"Reshape", {reshape_node}},
      {"Flatten", {flatten}},
      {"Squeeze", {squeeze}},
      {"Unsqueeze", {unsqueeze_node}},
      {"Transpose", {transpose_node}},
      {"Concat", {concat_node}},
      {"Expand", {expand_node}},
      {"Tile", {tile}},
      {"DepthToSpace", {depth_to_space}},
      {"SpaceToDepth", {space_to_depth}},
      {"Dropout", {dropout}},
  };
}

}  // namespace cimsim::onnx_import
