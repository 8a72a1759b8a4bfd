#include "mapper/import/onnx/precision.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <ranges>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "common/arithmetic.h"

namespace cimsim::onnx_import {
namespace {

bool keeps_elements(const Value& value) {
  return is_view(value) || is_one_of(value.op, {"relayout", "depth_to_space", "space_to_depth"});
}

void spread_bits(const Values& live) {
  for (const Value* value : std::views::reverse(live)) {
    if (!value->bits || !keeps_elements(*value)) continue;
    for (Value* operand : value->operands) {
      if (!operand->bits) operand->bits = value->bits;
    }
  }
  for (Value* value : live) {
    if (value->bits) continue;
    if (keeps_elements(*value) || is_one_of(value->op, {"maxpool", "pad", "expand"})) {
      const bool all_agree = std::ranges::all_of(value->operands, [&](const Value* operand) {
        return operand->bits == value->operands[0]->bits;
      });
      if (all_agree) value->bits = value->operands[0]->bits;
    }
  }
}

/// Whole bytes that can tell this many positions apart.
Count index_bits(Count positions) {
  return round_up(static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(positions - 1))),
                  Count{8});
}

/// The width that the positions which a selection gives must have. Zero for any other value.
Count chosen_position_bits(const Value& value) {
  // A place that holds no box is −1.
  if (value.op == "nms") return index_bits(std::ranges::max(value.operands[0]->dims) + 1);
  if (value.op == "add" && value.operands.size() == 2 && value.operands[0]->op == "topk" &&
      value.type == kInt64) {
    // A position within a part of a long row, to which the part's start is added.
    const Value& within = *value.operands[0];
    const Count start = std::max<Count>(saturate(value.operands[1]->scalar().value_or(0)), 0);
    return index_bits(start + within.operands[0]->dims[within.integer("axis")]);
  }
  const bool ranks = value.op == "topk" && value.attributes.contains("indices");
  if (!ranks && !is_one_of(value.op, {"argmax", "argmin"})) return 0;
  return index_bits(
      value.operands[0]->dims[resolve_axis(value.integer("axis"), value.operands[0]->rank())]);
}

/// An index is no activation that could be rounded: it must reach every row of its table.
void widen_indices(const Values& live, Count usual) {
  std::unordered_map<const Value*, Count> needed;
  const auto need = [&](const Value* value, Count bits) {
    if (value->is_constant() || value->type.kind != ElementType::Kind::integer) return;
    needed[value] = std::max(needed[value], std::min(bits, value->type.bits));
  };
  for (Value* value : std::views::reverse(live)) {
    if (value->op == "gather")
      need(value->operands[1], index_bits(value->operands[0]->dims[value->integer("axis")]));
    const Count bits =
        std::max(needed.contains(value) ? needed.at(value) : 0, chosen_position_bits(*value));
    if (bits <= value->bits.value_or(usual)) continue;
    for (const Value* operand : value->operands) need(operand, bits);
    // What only moves elements takes its operand's width.
    value->bits =
        keeps_elements(*value) || value->op == "gather" ? std::nullopt : std::optional(bits);
  }
}

using Widths = std::set<std::optional<Count>>;

/// The width that the model states for all of a kind, if it does.
Count choose(Draft& draft, const Widths& widths, std::optional<Count> option, const char* kind,
             std::vector<std::string>& defaulted) {
  constexpr Count kUsual = DefaultBits{}.weights;
  const bool states_some = !widths.empty() && widths.rbegin()->has_value();
  if (option && states_some && widths != Widths{option}) {
    draft.note(fmt::format("--{}-bits replaces the widths that the model states", kind));
  }
  if (option) return *option;
  if (widths.contains(std::nullopt)) {
    defaulted.push_back(fmt::format("{}s run at {} bits (--{}-bits)", kind, kUsual, kind));
  }
  return widths.size() == 1 ? widths.begin()->value_or(kUsual) : kUsual;
}

}  // namespace

DefaultBits settle_bits(Draft& draft, const Values& live, const WorkloadOptions& options) {
  spread_bits(live);
  Widths activations;
  Widths weights;
  std::unordered_set<const Value*> matrices;
  for (const Value* value : live) {
    if (value->op == "gather" && value->operands[0]->is_constant()) {
      matrices.insert(value->operands[0]);
    }
    if (!is_contraction(*value)) continue;
    for (const Value* operand : {value->operands[0], value->operands[1]}) {
      (operand->is_constant() ? weights : activations).insert(operand->bits);
      if (operand->is_constant()) matrices.insert(operand);
    }
  }
  if (activations.empty()) activations.insert(live.back()->bits);
  std::vector<std::string> defaulted;
  const DefaultBits chosen{
      choose(draft, activations, options.activation_bits, "activation", defaulted),
      choose(draft, weights, options.weight_bits, "weight", defaulted)};
  // Quantisers that are kept as operators state no widths.
  if (!defaulted.empty() && !draft.keeps_values()) {
    draft.note("where the model is not quantised, " + defaulted[0] +
               (defaulted.size() > 1 ? " and " + defaulted[1] : ""));
  }
  for (Value* value : live) {
    if (matrices.contains(value) ? options.weight_bits : options.activation_bits)
      value->bits.reset();
  }
  widen_indices(live, chosen.activations);
  return chosen;
}

}  // namespace cimsim::onnx_import
