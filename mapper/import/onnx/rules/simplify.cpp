#include "mapper/import/onnx/rules/simplify.h"

#include <array>
#include <unordered_map>

namespace cimsim::onnx_import {
namespace {

constexpr std::array<Rule, 13> kRules{
    merge_views,          drop_neutral_operand, drop_expanded_operand,    sink_transpose,
    recognise_activation, recognise_norm,       absorb_norm_parameter,    recognise_keras_layernorm,
    recognise_groupnorm,  absorb_pad,           recognise_channel_affine, recognise_global_pool,
    share_repeated_heads};

}  // namespace

Value* simplified(Draft& draft, Value* value) {
  if (value->kind != Value::Kind::result) return value;
  for (const Rule rule : kRules) {
    if (Value* simpler = rule(draft, value)) {
      ensure(simpler->dims == value->dims, "a simplification changed a tensor's shape");
      return simpler;
    }
  }
  return value;
}

void simplify(Draft& draft, Values& outputs) {
  std::unordered_map<const Value*, Value*> replacements;
  for (Value* value : live_values(outputs)) {
    Value* replacement = value;
    if (value->kind == Value::Kind::result) {
      Values operands;
      for (const Value* operand : value->operands) operands.push_back(replacements.at(operand));
      draft.enter(value->node);
      // Every result is made again, so that the order of the values stays the model's.
      replacement = simplified(draft, draft.reapply(*value, std::move(operands)));
      if (value->bits) state_bits(replacement, *value->bits);
      // A transpose may yet cancel, and would take the width with it.
      if (value->bits && replacement->op == "transpose" && !replacement->operands[0]->bits)
        state_bits(replacement->operands[0], *value->bits);
    }
    replacements[value] = replacement;
  }
  for (Value*& output : outputs) output = replacements.at(output);
}

Dims matrix_of(const Value& value) {
  return value.rank() < 2 ? Dims{} : part(value.dims, value.rank() - 2, value.rank());
}

std::optional<Count> varying_axis(const Value& constant, const Value& result) {
  if (!constant.is_constant() || without_unit_axes(constant.dims).size() != 1) return std::nullopt;
  const Dims dims = raised_to_rank(constant.dims, result.rank());
  return std::ranges::max_element(dims) - dims.begin();
}

}  // namespace cimsim::onnx_import
