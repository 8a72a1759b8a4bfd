#include <algorithm>

#include "common/arithmetic.h"
#include "mapper/import/onnx/rules/simplify.h"
#include "mapper/import/onnx/scalar_math.h"

namespace cimsim::onnx_import {
namespace {

/// The permutation from N, C, H, W to N, H, W, C.
Axes to_channels_last(Count rank) { return joined(joined({0}, axis_range(2, rank)), {1}); }

bool is_image_with_channels_last(const Value& value) {
  return value.op == "transpose" && value.rank() > 2 && value.operands[0]->is_image &&
         value.list("perm") == to_channels_last(value.rank());
}

bool only_moves_unit_axes(const Dims& dims, Axes permutation) {
  std::erase_if(permutation, [&](Count axis) { return dims[axis] == 1; });
  return std::ranges::is_sorted(permutation);
}

bool only_changes_unit_axes(const Value& reshaped) {
  return without_unit_axes(reshaped.dims) == without_unit_axes(reshaped.operands[0]->dims);
}

/// A channels-last operand with its channels second; null if that would take a new transpose.
Value* with_channels_second(Draft& draft, Value* operand, Count rank) {
  if (operand->rank() == rank && is_image_with_channels_last(*operand)) return operand->operands[0];
  if (operand->size() == 1 && operand->is_constant()) return operand;
  const Dims dims = raised_to_rank(operand->dims, rank);
  const Axes back = inverse(to_channels_last(rank));
  if (operand->is_constant()) return transpose(draft, reshape(draft, operand, dims), back);
  if (!only_moves_unit_axes(dims, back)) return nullptr;
  return simplified(draft, reshape(draft, operand, permuted(dims, back)));
}

/// Renumbers the axes that attributes name.
Attributes renumbered(Attributes attributes, const Axes& new_numbers) {
  for (auto& [key, attribute] : attributes) {
    if (key != "axis" && key != "axes") continue;
    if (auto* axes = std::get_if<Axes>(&attribute)) {
      *axes = permuted(new_numbers, *axes);
    } else {
      attribute = new_numbers[std::get<Count>(attribute)];
    }
  }
  return attributes;
}

bool is_sum_or_extreme(const Value& value) { return value.op.starts_with("reduce_"); }

Value* sink_through_reduction(Draft& draft, const Value& value) {
  Value* image = value.operands[0]->operands[0];
  const Axes order = to_channels_last(image->rank());
  const Axes axes = permuted(order, value.list("axes"));
  const bool keep_dims = value.integer("keep_dims") != 0;
  Axes kept = order;
  std::erase_if(kept, [&](Count axis) { return contains(axes, axis); });
  if (!keep_dims && !std::ranges::is_sorted(kept)) return nullptr;
  Value* reduced = simplified(draft, reduce(draft, value.op, image, axes, keep_dims));
  return keep_dims ? transpose(draft, reduced, order) : reduced;
}

/// The pads of a pad with zeros on spatial axes only: all leading ones, then all trailing ones.
std::optional<Dims> spatial_zero_pads(const Value& pad) {
  if (pad.op != "pad" || std::get<std::string>(pad.attributes.at("mode")) != "constant" ||
      pad.real("value", 0) != 0 || std::ranges::min(pad.list("axes")) < 2 ||
      std::ranges::min(pad.list("pad")) < 0) {
    return std::nullopt;
  }
  const Axes& axes = pad.list("axes");
  const Count spatial = pad.rank() - 2;
  Dims pads(2 * spatial);
  for (std::size_t index = 0; index < axes.size(); ++index) {
    pads[axes[index] - 2] = pad.list("pad")[index];
    pads[axes[index] - 2 + spatial] = pad.list("pad")[index + axes.size()];
  }
  return pads;
}

/// Whether a pool gives the same with its own padding as with zeros around its input.
bool pool_may_pad(const Value& pool, const Dims& pads) {
  const Dims& kernel = pool.list("kernel");
  for (std::size_t index = 0; index < pads.size(); ++index) {
    if (pads[index] + pool.list("pad")[index] >= kernel[index % kernel.size()]) return false;
  }
  if (pool.integer("ceil_mode") != 0) return false;
  if (pool.op == "maxpool") return is_one_of(pool.operands[0]->operands[0]->op, {"relu", "relu6"});
  return pool.integer("count_pad") != 0 || std::ranges::max(pool.list("pad")) == 0;
}

/// The matrices of a batch × heads × rows × columns tensor that repeats each of fewer heads, as
/// batch × groups × 1 × rows × columns; null if it is no such tensor.
Value* unrepeated(Draft& draft, const Value& value, int depth) {
  if (depth == 0 || value.kind != Value::Kind::result || value.rank() < 3) return nullptr;
  const Value& source = *value.operands[0];
  if (value.op == "reshape" && source.op == "expand" && source.rank() == 5 && value.rank() == 4) {
    Value* shared = source.operands[0];
    const Dims& dims = source.dims;
    const bool repeats = shared->dims == Dims{dims[0], dims[1], 1, dims[3], dims[4]} &&
                         value.dims == Dims{dims[0], dims[1] * dims[2], dims[3], dims[4]};
    return repeats ? shared : nullptr;
  }
  const Count front = value.rank() - 2;
  const bool swaps = value.op == "transpose" &&
                     value.list("perm") == joined(axis_range(0, front), {front + 1, front});
  const bool scales = is_one_of(value.op, {"mul", "div"}) && value.operands.size() == 2 &&
                      value.operands[1]->scalar() && value.dims == source.dims;
  const bool regroups =
      value.op == "reshape" && source.rank() > 2 && matrix_of(source) == matrix_of(value);
  Value* shared = swaps || scales || regroups ? unrepeated(draft, source, depth - 1) : nullptr;
  if (shared == nullptr || regroups) return shared;
  return swaps ? swap_last_axes(draft, shared)
               : pointwise(draft, value.op, {shared, draft.number(*value.operands[1]->scalar())});
}

}  // namespace

Value* merge_views(Draft& draft, Value* value) {
  Value* inner = value->operands[0];
  if (value->op == "identity") return inner;
  if (value->op == "transpose" && inner->op == "transpose") {
    return transpose(draft, inner->operands[0], permuted(inner->list("perm"), value->list("perm")));
  }
  if (value->op != "reshape") return nullptr;
  // A merge and then a split are each a view, but as one reshape they may not be.
  const bool merges =
      inner->op == "reshape" && (only_changes_unit_axes(*inner) || only_changes_unit_axes(*value) ||
                                 inner->operands[0]->dims == value->dims);
  const bool reorders_nothing = inner->op == "transpose" &&
                                only_moves_unit_axes(inner->operands[0]->dims, inner->list("perm"));
  if (!merges && !reorders_nothing) return nullptr;
  Value* source = inner->operands[0];
  return source->dims == value->dims ? source
                                     : simplified(draft, reshape(draft, source, value->dims));
}

// Exporters from channels-last frameworks transpose before and after each conv. Moving the second
// transpose down through what follows lets it meet the next conv's first, and both vanish.
Value* sink_transpose(Draft& draft, Value* value) {
  if (std::ranges::none_of(value->operands,
                           [](const Value* x) { return is_image_with_channels_last(*x); })) {
    return nullptr;
  }
  if (is_sum_or_extreme(*value)) return sink_through_reduction(draft, *value);
  if (!is_pointwise(value->op) && !is_one_of(value->op, {"concat", "pad", "resize"}))
    return nullptr;
  Values operands;
  for (Value* operand : value->operands) {
    operands.push_back(with_channels_second(draft, operand, value->rank()));
    if (operands.back() == nullptr) return nullptr;
  }
  const Axes order = to_channels_last(value->rank());
  Value* moved = draft.apply(value->op, operands, renumbered(value->attributes, order),
                             permuted(value->dims, inverse(order)));
  moved->type = value->type;
  return transpose(draft, simplified(draft, moved), order);
}

Value* absorb_pad(Draft& draft, Value* value) {
  const Value& pad = *value->operands[0];
  if (value->op == "transpose" && pad.op == "pad" && value->rank() > 2 &&
      inverse(value->list("perm")) == to_channels_last(value->rank())) {
    Value* image = simplified(draft, transpose(draft, pad.operands[0], value->list("perm")));
    return draft.apply("pad", {image}, renumbered(pad.attributes, inverse(value->list("perm"))),
                       value->dims);
  }
  if (!is_one_of(value->op, {"conv", "avgpool", "maxpool"}) ||
      !std::holds_alternative<Dims>(value->attributes.at("pad"))) {
    return nullptr;
  }
  std::optional<Dims> pads = spatial_zero_pads(pad);
  if (!pads || pad.operands[0]->is_constant() ||
      (value->op != "conv" && !pool_may_pad(*value, *pads))) {
    return nullptr;
  }
  std::ranges::transform(*pads, value->list("pad"), pads->begin(), checked_add);
  Values operands = value->operands;
  operands[0] = pad.operands[0];
  Value* padded = draft.reapply(*value, operands);
  padded->attributes["pad"] = *pads;
  if (value->op == "avgpool") padded->attributes["count_pad"] = Count{1};
  return padded;
}

Value* recognise_global_pool(Draft& draft, Value* value) {
  if (!is_one_of(value->op, {"reduce_mean", "reduce_max"})) return nullptr;
  Value* x = value->operands[0];
  if (!x->is_image || value->list("axes") != axis_range(2, x->rank())) return nullptr;
  Value* pooled =
      draft.apply(value->op == "reduce_mean" ? "global_avgpool" : "global_maxpool", {x}, {});
  return reshape(draft, pooled, value->dims);
}

// Exporters copy each key and value head once for every query head that shares it. A matmul that
// broadcasts needs no copies.
Value* share_repeated_heads(Draft& draft, Value* value) {
  constexpr int kLongestChain = 6;
  if (value->op != "matmul" || value->operands.size() != 2 || value->rank() != 4) return nullptr;
  Value* a = value->operands[0];
  const Value& b = *value->operands[1];
  if (a->rank() != 4 || b.rank() != 4 || part(a->dims, 0, 2) != part(b.dims, 0, 2)) return nullptr;
  Value* shared = unrepeated(draft, b, kLongestChain);
  if (shared == nullptr || shared->dims[0] != a->dims[0]) return nullptr;
  const Count groups = shared->dims[1];
  Value* grouped = simplified(
      draft, reshape(draft, a, {a->dims[0], groups, a->dims[1] / groups, a->dims[2], a->dims[3]}));
  return reshape(draft, matmul(draft, grouped, shared), value->dims);
}

}  // namespace cimsim::onnx_import
