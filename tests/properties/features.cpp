#include "tests/properties/features.h"

#include "mapper/graph/conv_transform.h"
#include "mapper/lower/lower.h"
#include "mapper/schedule/mapped_network.h"

namespace cimsim {
namespace {

void note(std::set<std::string>& found, bool present, const char* feature) {
  if (present) found.insert(feature);
}

void note_features(const Graph& graph, const Command& command, std::set<std::string>& found) {
  const bool multiplies = command.kind == CommandKind::multiply;
  const bool writes = command.kind == CommandKind::write_weights;
  const bool spills = command.kind == CommandKind::store && command.transfer->spill_area;
  note(found, command.evicts, "evictions");
  note(found, spills && !command.operands[0].partial_sums, "spilled results");
  note(found, spills && command.operands[0].partial_sums, "spilled partial sums");
  note(found, command.overlays != kNone, "results in place");
  note(found, command.recomputed_macs > 0, "recomputation");
  note(found, command.sum_place == SumPlace::accumulator, "sums in accumulators");
  note(found, command.sum_place == SumPlace::sram, "sums in the SRAM");
  note(found, multiplies && command.slots.copies > 1, "copies of weights");
  note(found, multiplies && command.slots.pixels > 1, "several pixels in a macro");
  note(found, command.transfer && command.transfer->early, "loads for a later group");
  note(found, multiplies && !command.kernel->folded.empty(), "folding");
  note(found, writes && command.slots.cores > 1, "multicast weights");
  note(found, writes && command.transfer, "weights from DDR");
  note(found, writes && !command.operands.empty(), "weights from the SRAM");
  const bool warm_tensor = command.kind == CommandKind::load && command.preloads;
  note(found, writes && command.preloads, "resident weights");
  note(found, warm_tensor && graph.tensor(command.target->tensor).is_constant(), "warm constants");
  note(found, warm_tensor && !graph.tensor(command.target->tensor).is_constant(), "warm state");
  note(found, writes && command.local_read.bytes > Bytes(0), "weights from local SRAM");
  note(found, command.kind == CommandKind::copy, "copies into local SRAM");
  const bool local_result =
      command.local_write.bytes > Bytes(0) && command.kind != CommandKind::copy;
  note(found, local_result && command.local_write.core == command.slots.first_core,
       "results that stay in a core");
  note(found, local_result && command.local_write.core != command.slots.first_core,
       "results from core to core");
  note(found, command.replica > 0, "replicas");
  note(found,
       command.kind == CommandKind::vector && graph.op(command.kernel->main).contraction &&
           !command.block.rows.empty(),
       "contractions on vector units");
}

void note_features(const GroupSchedule& schedule, std::set<std::string>& found) {
  const LoopNest& nest = schedule.nest();
  const bool tiled = nest.tile_count() > 1;
  note(found, tiled && schedule.pipelined() && schedule.group().stages.size() > 1, "pipelines");
  note(found, tiled && schedule.double_buffered(), "double buffers");
  note(found, tiled && schedule.by_kind() && schedule.kinds().count() > 1, "kinds side by side");
  note(found, tiled && schedule.held_slots(schedule.kinds().front()) > 0, "held weights");
  note(found, nest.splits_reduction(), "tiled reductions");
  for (int id = 0; id < schedule.group().values.count(); ++id) {
    const GroupValue& value = schedule.group().values[id];
    note(found, nest.extent(id).rolls, "rolling buffers");
    note(found, value.on_chip && value.producer != kNone, "results kept on chip");
    note(found, value.on_chip && !value.warm_in && value.is_matrix && value.readers.size() > 1,
         "a staged matrix for several stages");
    note(found, tiled && value.origin == GroupValue::Origin::view, "tiles through views");
  }
}

}  // namespace

std::set<std::string> features_of(const MappedNetwork& network) {
  std::set<std::string> found;
  const Graph& graph = network.storage().graph();
  note(found, network.chip().arch().ddr.is_port(), "a port");
  note(found, network.chip().run_overhead() > Cycles(0), "a run overhead");
  note(found, network.chip().core(0).macro().is_mac_array(), "MAC arrays");
  for (const auto& [kind, reserved] : network.residency().reserved)
    note(found, !reserved.vector_cores.empty(), "vector work apart from busy cores");
  for (const auto& [kind, use] : network.plan().assignment.uses) {
    note(found, use.cores.has_value(), "idle cores");
    note(found, use.resident_cores == ResidentCores::shared, "resident layers that share cores");
    note(found, use.writable_slots.has_value(), "a chosen number of writable slots");
  }
  const std::map<OpId, Placement>& residents = network.residency().placements;
  for (const auto& [op, placement] : residents) {
    note(found,
         std::ranges::any_of(residents,
                             [&, own = op, &place = placement](const auto& other) {
                               return other.first != own && other.second == place &&
                                      uses_matrix_alike(graph.op(own), graph.op(other.first));
                             }),
         "resident layers in the same cells");
  }
  const auto program = lower(network);
  for (Command command; program->next(command);) {
    note_features(graph, command, found);
  }
  for (const MappedGroup& group : network.groups()) {
    if (group.schedule) note_features(*group.schedule, found);
  }
  return found;
}

std::set<std::string> rewrite_features_of(const MappedNetwork& network) {
  std::set<std::string> found;
  for (const MappedGroup& group : network.groups()) {
    for (int index = 0; index < group.graph.stages.count(); ++index) {
      const Stage& stage = group.graph.stages[index];
      note(found,
           group.graph.values[stage.operands[0].value].reduced_block > 0 &&
               group.schedule->nest().splits_reduction(),
           "tiled reductions in a group of channels");
      note(found,
           stage.replaces_moving_operand() && group.schedule->buffer(stage.replaceable).replaced,
           "depthwise convs in place");
      if (stage.op->type == kOutputTransform) {
        const ConvTransform transform = ConvTransform::of_operator(*stage.op);
        found.insert(method_name(transform.method));
        note(found, stage.shape[2] % transform.tile[0] != 0, "ragged transforms");
        note(found, index > 1 && group.tile_count() > 1, "fused and tiled transforms");
      }
      if (!stage.is_contraction() || stage.op->contraction->sparsity.is_dense()) continue;
      const bool skips = rows_per_cell_row(network.chip().core(stage.core_kind).macro(),
                                           stage.op->contraction->sparsity, stage.weight_bits) > 1;
      found.insert(skips ? "skipped zeros" : "computed zeros");
      note(found, skips && group.schedule->nest().splits_reduction(),
           "skipped zeros in a tiled reduction");
      note(found, stage.resident != nullptr, "resident sparse weights");
    }
  }
  return found;
}

std::set<std::string> language_features_of(const MappedNetwork& network) {
  std::set<std::string> found;
  for (const Tensor& tensor : network.storage().graph().tensors) {
    note(found, tensor.token_share < 1, "experts");
    note(found, tensor.idle_copies > 0, "idle experts");
  }
  for (const Operator& op : network.storage().graph().ops)
    note(found, op.contraction && op.contraction->scale_rows > 0, "group scales");
  for (const MappedGroup& group : network.groups()) {
    if (!group.schedule) continue;
    const LoopNest& nest = group.schedule->nest();
    const bool skips = nest.visible_blocks() != nullptr;
    note(found, nest.has_key_blocks(), "key blocks");
    note(found, skips, "blocks under a mask");
    note(found, skips && group.graph.mask->window > 0, "blocks under a window");
  }
  return found;
}

}  // namespace cimsim
