#include "mapper/plan/mappability.h"

#include <fmt/core.h>

#include "common/text.h"

namespace cimsim {
namespace {

void check_weight_width(const Storage& storage, const Chip& chip, const Operator& op) {
  const Count bits = storage.bits(op.inputs[static_cast<std::size_t>(op.contraction->stationary)]);
  if (chip.outputs_per_macro(bits) > 0) return;
  const MacroSpec& macro = chip.arch().macro;
  throw UnmappableError(
      fmt::format("operator {} needs {} columns for one {}-bit weight, but a macro has {}; raise "
                  "macro.cols or "
                  "macro.bits_per_cell, or lower --weight-bits",
                  excerpt(op.name), ceil_div(bits, macro.bits_per_cell), bits, macro.cols));
}

void check_row(const Storage& storage, const Chip& chip, const Operator& op) {
  const Shape& shape = storage.graph().tensor(op.output).shape;
  Bits row(storage.bits(op.output));
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (op.whole_axes[axis]) row = row * shape[axis];
  }
  const Bits capacity = to_bits(chip.arch().sram.size);
  if (row > capacity) refuse_step(op, row, capacity);
}

}  // namespace

void refuse_step(const Operator& op, Bits need, Bits capacity) {
  throw UnmappableError(fmt::format(
      "operator {} needs at least {} B of SRAM for its smallest step, but there are {} B; raise "
      "sram.size",
      excerpt(op.name), to_bytes(need).value(), to_bytes(capacity).value()));
}

void check_mappable(const Storage& storage, const Chip& chip) {
  const Graph& graph = storage.graph();
  for (OpId id = 0; id < graph.op_count(); ++id) {
    if (storage.is_view(id)) continue;
    if (graph.op(id).contraction) check_weight_width(storage, chip, graph.op(id));
    check_row(storage, chip, graph.op(id));
  }
  const Bytes capacity = chip.arch().ddr.capacity();
  if (storage.size() > capacity) {
    throw UnmappableError(fmt::format(
        "the network {} is larger than the DDR: its tensors take {} B, but there are {} B; raise "
        "ddr.channels or ddr.rows",
        excerpt(graph.name), storage.size().value(), capacity.value()));
  }
}

}  // namespace cimsim
