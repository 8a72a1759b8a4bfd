#include "driver/scenario/chip_contents.h"

#include <algorithm>

#include "mapper/schedule/mapped_network.h"

namespace cimsim {

ChipContents::ChipContents(const List<PlannedTask>& tasks)
    : tasks_(&tasks), holdings_(tasks.size()) {
  for (int task = 0; task < tasks.count(); ++task) {
    if (tasks[task].alone.plan.assignment.warm) find_preloads(task);
  }
}

void ChipContents::find_preloads(int task) {
  const PlannedTask& planned = (*tasks_)[task];
  const CoreKinds kinds(planned.task.inputs.chip->arch());
  const std::unique_ptr<CommandSource> program = frame_program(planned);
  for (Command command; program->next(command);) {
    if (!command.preloads) continue;
    if (command.target) {
      const Bits size = command.occupancy_change;
      holdings_[task].buffers[command.target->buffer] = {*command.target, size,
                                                         planned.takes_turns ? size : Bits(0)};
    } else if (planned.takes_turns &&
               !kinds.at_core(command.slots.first_core).macro.is_non_volatile()) {
      holdings_[task].resident.push_back(*command.refill);
    }
  }
}

bool ChipContents::remembers_frames() const {
  return std::ranges::any_of(*tasks_, [](const PlannedTask& planned) {
    return planned.takes_turns && planned.alone.plan.assignment.warm;
  });
}

SwitchProgram ChipContents::occupy(int task) const {
  SwitchProgram program((*tasks_)[task]);
  for (const auto& [id, held] : holdings_[task].buffers)
    program.preload(held.place, held.size - held.absent);
  return program;
}

// By how much the other tasks hold too much of a memory for this one to run.
Bits ChipContents::excess(int task, Count memory) const {
  const PlannedTask& planned = (*tasks_)[task];
  Bits others;
  for (int other = 0; other < tasks_->count(); ++other) {
    if (other == task || (*tasks_)[other].part.team != planned.part.team) continue;
    for (const auto& [id, held] : holdings_[other].buffers) {
      if (held.place.memory == memory) others += held.size - held.absent;
    }
  }
  if (memory == kSharedSram) return others - to_bits(planned.part.sram - planned.network->sram());
  // A task that uses local SRAMs may fill them.
  const bool uses_local = planned.alone.counters.total.local_sram_peak > Bytes(0);
  return uses_local && planned.part.has_core(memory) ? others : Bits(0);
}

SwitchProgram ChipContents::evict(int victim, int task) {
  SwitchProgram program((*tasks_)[victim]);
  std::map<Count, Bits> wanted;
  for (const bool saves : {false, true}) {
    for (auto& [id, held] : holdings_[victim].buffers) {
      const Count memory = held.place.memory;
      if (!wanted.contains(memory)) wanted[memory] = excess(task, memory);
      const Bits size =
          std::min(wanted[memory], saves ? held.unsaved : held.size - held.absent - held.unsaved);
      if (size <= Bits(0)) continue;
      wanted[memory] -= size;
      held.absent += size;
      if (saves) {
        ensure(memory == kSharedSram, "a result waits in a local SRAM between two groups");
        held.unsaved -= size;
        program.save(held.place, size);
      } else {
        program.drop(held.place, size);
      }
    }
  }
  return program;
}

Cause ChipContents::cause_of_reload(int task, TensorId tensor) const {
  return (*tasks_)[task].network->storage().graph().tensor(tensor).is_constant()
             ? Cause::read_weight_reload
             : Cause::read_reread;
}

SwitchProgram ChipContents::restore(int task) {
  const PlannedTask& planned = (*tasks_)[task];
  Holdings& own = holdings_[task];
  SwitchProgram program(planned);
  // A plan that keeps weights in a local SRAM still passes tiles through the shared one.
  Bits passage = to_bits(planned.network->sram());
  for (const auto& [id, held] : own.buffers) {
    if (held.place.memory == kSharedSram) passage -= held.size - held.absent;
  }
  for (auto& [id, held] : own.buffers) {
    while (held.place.memory != kSharedSram && held.absent > Bits(0)) {
      ensure(passage > Bits(0), "the shared SRAM has no room for a way to a local one");
      const Bits piece = std::min(held.absent, passage);
      program.load_local(held.place, piece, cause_of_reload(task, held.place.tensor));
      held.absent -= piece;
    }
  }
  for (auto& [id, held] : own.buffers) {
    if (held.absent == Bits(0)) continue;
    program.load(held.place, std::exchange(held.absent, Bits(0)),
                 held.computed ? Cause::read_spill : cause_of_reload(task, held.place.tensor));
  }
  const auto rewrite_if_lost = [&](const Command& write) {
    if (claim(task, write.slots)) return;
    program.rewrite(write,
                    write.transfer ? cause_of_reload(task, write.transfer->tensor) : Cause{});
  };
  std::ranges::for_each(own.resident, rewrite_if_lost);
  for (const auto& [launch, write] : own.ahead) rewrite_if_lost(write);
  return program;
}

bool ChipContents::claim(int task, const MacroSlots& place) {
  bool had_all = true;
  for (Count core = place.first_core; core < place.first_core + place.cores; ++core) {
    List<int>& owners = slot_owners_[core];
    owners.resize(std::max(owners.size(), to_index(place.slots.end)), kNone);
    for (Count slot = place.slots.begin; slot < place.slots.end; ++slot)
      had_all = std::exchange(owners.at(to_index(slot)), task) == task && had_all;
  }
  return had_all;
}

void ChipContents::change_buffer(Holdings& own, const Command& command) {
  if (command.kind == CommandKind::store) {
    const SramRegion& stored = command.operands.front();
    Bits& unsaved = own.buffers.at(stored.buffer).unsaved;
    unsaved -= std::min(unsaved, stored.size());
    return;
  }
  const SramRegion& target = *command.target;
  Held& held = own.buffers.try_emplace(target.buffer, Held{target}).first->second;
  held.size += command.kind == CommandKind::release ? Bits(0) - target.size() : target.size();
  if (command.kind == CommandKind::allocate) {
    held.unsaved += target.size();
    held.computed = true;
  }
  held.unsaved = std::min(held.unsaved, held.size);
  if (held.size == Bits(0)) own.buffers.erase(target.buffer);
}

void ChipContents::ended(int task, Command command, Count launches) {
  Holdings& own = holdings_[task];
  if (command.kind == CommandKind::launch) {
    own.ahead.erase(own.launches = launches);
  } else if (command.kind == CommandKind::write_weights) {
    claim(task, command.slots);
    if (launches > own.launches) own.ahead.emplace(launches, std::move(command));
  } else {
    change_buffer(own, command);
  }
}

}  // namespace cimsim
