#pragma once

#include <map>
#include <set>

#include "mapper/lower/slot_table.h"
#include "mapper/lower/sram_allocator.h"

namespace cimsim {

/// What all inferences of a program share.
struct SharedState {
  SharedState(Count slots_per_core, Count resident_slots, Count command_limit)
      : queue(command_limit), slots(slots_per_core, resident_slots) {}

  CommandQueue queue;
  SlotTable slots;
  std::set<OpId> programmed;  ///< whose resident weights are in place
};

/// What lowering carries from one group to the next.
struct MachineState {
  MachineState(SharedState& shared, const Storage& storage, Eviction policy, Bits room)
      : queue(shared.queue),
        slots(shared.slots),
        programmed(shared.programmed),
        sram(queue, storage, policy, room) {}

  CommandQueue& queue;
  SlotTable& slots;
  std::set<OpId>& programmed;
  SramAllocator sram;
  std::map<TensorId, BufferId> on_chip;
  std::map<TensorId, CommandId> stored;  ///< after which the whole tensor is in DDR
  CommandId launch = kNone;              ///< of the latest group
  CommandId cores_free = kNone;          ///< the end of its computation

  /// After which all of this tensor, which may be a view, can be read from DDR.
  CommandId available(const Storage& storage, TensorId tensor) {
    Dependencies stores;
    for (const TensorId root : storage.roots(tensor)) {
      if (const auto found = stored.find(root); found != stored.end()) {
        stores.push_back(found->second);
      }
    }
    return queue.join(std::move(stores));
  }
};

}  // namespace cimsim
