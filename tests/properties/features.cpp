#include "tests/properties/features.h"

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
  note(found, multiplies && !command.kernel->folded.empty(), "folding");
  note(found, writes && command.slots.cores > 1, "multicast weights");
  note(found, writes && command.transfer, "weights from DDR");
  note(found, writes && !command.operands.empty(), "weights from the SRAM");
  note(found, command.preloads, "resident weights");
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
  note(found, tiled && schedule.held_slots() > 0, "held weights");
  note(found, nest.splits_reduction(), "tiled reductions");
  for (int id = 0; id < schedule.group().values.count(); ++id) {
    const GroupValue& value = schedule.group().values[id];
    note(found, nest.extent(id).rolls, "rolling buffers");
    note(found, value.on_chip, "results kept on chip");
    note(found, tiled && value.origin == GroupValue::Origin::view, "tiles through views");
  }
}

}  // namespace

std::set<std::string> features_of(const MappedNetwork& network) {
  std::set<std::string> found;
  const auto program = lower(network);
  for (Command command; program->next(command);) {
    note_features(network.storage().graph(), command, found);
  }
  for (const MappedGroup& group : network.groups()) {
    if (group.schedule) note_features(*group.schedule, found);
  }
  return found;
}

}  // namespace cimsim
