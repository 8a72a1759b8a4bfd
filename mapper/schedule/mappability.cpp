#include "mapper/schedule/mappability.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "mapper/placement/residency.h"

namespace cimsim {
namespace {

void check_weight_width(const Storage& storage, const Chip& chip, OpId id) {
  const auto runs = [&](const CoreModel& kind) { return can_run(storage, kind, id); };
  if (std::ranges::any_of(chip.cores(), runs)) return;
  const Operator& op = storage.graph().op(id);
  const Count bits = storage.graph().tensor(op.inputs[to_index(op.contraction->stationary)]).bits;
  const MacroSpec& macro = std::ranges::max_element(chip.cores(), {}, [](const CoreModel& kind) {
                             return kind.spec().count;
                           })->macro();
  throw UnmappableError(
      fmt::format("operator {} needs {} columns for one {}-bit weight, but a macro has {}; raise "
                  "macro.cols or "
                  "macro.bits_per_cell, or lower --weight-bits",
                  excerpt(op.name), columns_per_weight(macro, bits), bits, macro.cols));
}

void check_row(const Storage& storage, const Chip& chip, const Operator& op) {
  const std::vector<OpId>& readers = storage.graph().tensor(op.output).consumers;
  if (op.running && readers.size() == 1 && storage.graph().op(readers[0]).contraction) return;
  const Shape& shape = storage.graph().tensor(op.output).shape;
  Bits row(storage.bits(op.output));
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (op.whole_axes[axis]) row = row * shape[axis];
  }
  const Bits capacity = to_bits(chip.arch().sram.size);
  if (row > capacity) refuse_step(op, row, capacity);
}

void check_ddr_room(const Graph& graph, Bytes need, Bytes capacity) {
  if (need <= capacity) return;
  throw UnmappableError(fmt::format(
      "the network {} is larger than the DDR: it needs {} B at once, but there are {} B; raise "
      "ddr.channels or ddr.rows",
      excerpt(graph.name), need.value(), capacity.value()));
}

}  // namespace

void refuse_step(const Operator& op, Bits need, Bits capacity) {
  throw UnmappableError(fmt::format(
      "operator {} needs at least {} B of SRAM for its smallest step, but there are {} B; raise "
      "sram.size",
      excerpt(op.name), to_bytes(need).value(), to_bytes(capacity).value()));
}

void check_replicas(const Chip& chip, Count replicas) {
  if (replicas >= 1 && replicas <= chip.most_replicas()) return;
  throw InputError(fmt::format("{} replicas need a core each, but the chip has {}{}; use no more",
                               replicas, chip.most_replicas(),
                               chip.cores().count() > 1 ? " of its most numerous kind" : ""));
}

void check_mappable(const Dataflow& flow, const Chip& chip) {
  const Storage& storage = flow.storage();
  const Graph& graph = storage.graph();
  for (OpId id = 0; id < graph.op_count(); ++id) {
    if (storage.is_view(id)) continue;
    if (graph.op(id).contraction) check_weight_width(storage, chip, id);
    check_row(storage, chip, graph.op(id));
  }
  check_ddr_room(graph, lasting_size(flow) * chip.replicas(), chip.arch().ddr.capacity());
}

Bytes lasting_size(const Dataflow& flow) {
  const Storage& storage = flow.storage();
  const std::vector<bool> lasts = lasting_areas(flow);
  Bytes size;
  for (std::size_t area = 0; area < lasts.size(); ++area) {
    if (lasts[area]) size += Bytes(storage.areas()[area].size());
  }
  return size;
}

std::vector<bool> lasting_areas(const Dataflow& flow) {
  const Storage& storage = flow.storage();
  std::vector<bool> lasts(storage.areas().size());
  for (TensorId id = 0; id < std::ssize(flow.graph().tensors); ++id) {
    if (flow.graph().tensor(id).producer == kNone || flow.delivery(id))
      lasts[storage.area_at(storage.address(id))] = true;
  }
  return lasts;
}

}  // namespace cimsim
