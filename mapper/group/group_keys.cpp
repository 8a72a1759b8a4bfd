#include "mapper/group/group_keys.h"

namespace cimsim {

StageKey::StageKey(const Stage& stage)
    : shape(stage.shape),
      result_bits(stage.result_bits),
      weight_bits(stage.weight_bits),
      finishing_operations(stage.finishing_operations),
      kind(stage.op->kind),
      core_kind(stage.core_kind),
      is_constant_conv(stage.op->channels_last && stage.has_constant_matrix),
      follows_running_row(stage.follows_running_row),
      vector_operations(stage.op->vector_operations),
      reduction_extent(stage.op->reduction_extent),
      whole_axes(stage.op->whole_axes),
      shared_block(stage.op->shared_block),
      contraction(stage.op->contraction) {
  if (stage.resident != nullptr) resident = stage.resident->at_origin();
  operands.reserve(stage.operands.size());
  for (const Stage::Operand& operand : stage.operands) {
    operands.push_back({operand.shape, operand.bits, *operand.access});
  }
}

ValueKey::ValueKey(const Storage& storage, const GroupValue& value)
    : shape(value.shape),
      origin(value.origin),
      bits(value.bits),
      on_chip(value.on_chip),
      dies(value.dies),
      stored(value.stored),
      is_matrix(value.is_matrix),
      warm_in(value.warm_in) {
  if (origin == GroupValue::Origin::view) {
    view_access.reserve(value.sources.size());
    for (const Link& link : value.sources) view_access.push_back(*link.access);
  }
  const bool loaded = origin == GroupValue::Origin::outside && !on_chip;
  if ((stored || loaded) && !is_matrix) {
    memory_order = storage.memory_order(value.tensor);
    runs = storage.run_shape(value.tensor, to_region(whole(shape)));
  }
}

}  // namespace cimsim
