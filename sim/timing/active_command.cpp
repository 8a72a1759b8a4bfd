#include "sim/timing/active_command.h"

namespace cimsim {

void take_over(const Command& command, ActiveCommand& active) {
  active.kind = command.preloads ? CommandKind::join : command.kind;
  active.group = command.group;
  active.replica = command.replica;
  active.op = command.kernel && active.uses_cores() ? command.kernel->main : kNone;
  active.started = false;
  active.ended = false;
  active.occupancy_change = command.occupancy_change;
  active.memory = command.target ? command.target->memory : kSharedSram;
  active.evicts = command.evicts;
  active.first_core = command.slots.first_core;
  active.cores = command.kind == CommandKind::write_weights ? command.slots.cores : 1;
  active.slots_reached = command.kind == CommandKind::multiply ? command.slots.slots.end : 0;
  active.busy = command.busy;
  active.array_busy = command.array_busy;
  active.to_core = command.to_core;
  active.from_core = command.from_core;
  active.local_read = command.local_read;
  active.local_write = command.local_write;
  active.macs = command.macs;
  active.recomputed_macs = command.recomputed_macs;
  active.array_write_bytes = command.array_write_bytes;
  active.actions = command.actions;
  if (active.computes()) active.actions.busy = command.busy;
  active.ddr_bytes = Bytes(0);
  active.held_by_sram = false;
  if (!command.transfer) return;
  active.transfer = *command.transfer;
  for (const StridedRuns& runs : active.transfer.runs) active.ddr_bytes += runs.bytes();
}

const char* fault_of(const ActiveCommand& active, const CoreKinds& kinds) {
  const bool moves = active.kind == CommandKind::load || active.kind == CommandKind::store;
  const bool moves_data =
      active.to_core + active.from_core + active.local_read.bytes + active.local_write.bytes >
      Bytes(0);
  if (active.uses_cores() && !kinds.has_alike(active.first_core, active.cores)) {
    return "names a core that the chip does not have";
  }
  const auto lacks_memory = [&kinds](Count core) {
    return !kinds.has_alike(core, 1) || kinds.at_core(core).core.local_sram.size == Bytes(0);
  };
  if ((active.memory != kSharedSram && lacks_memory(active.memory)) ||
      (active.local_read.bytes > Bytes(0) && lacks_memory(active.local_read.core)) ||
      (active.local_write.bytes > Bytes(0) && lacks_memory(active.local_write.core))) {
    return "names a local SRAM that the chip does not have";
  }
  if (moves_data && !active.uses_cores()) return "has bytes for a core but runs on none";
  if (active.ddr_bytes == Bytes(0)) return nullptr;
  if (!moves && active.kind != CommandKind::write_weights) return "cannot have a transfer";
  if (moves_data) return "takes its weights from both the SRAM and DDR";
  const Transfer& transfer = active.transfer;
  if (transfer.repeated < Bytes(0) || transfer.repeated > active.ddr_bytes) {
    return "repeats more bytes than it moves";
  }
  const bool reads = active.kind != CommandKind::store;
  if ((transfer.repeated < active.ddr_bytes && is_read(transfer.cause) != reads) ||
      (transfer.repeated > Bytes(0) && is_read(transfer.repeat_cause) != reads)) {
    return "has a cause of the other direction";
  }
  return nullptr;
}

}  // namespace cimsim
