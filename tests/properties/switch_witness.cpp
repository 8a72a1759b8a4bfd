#include "tests/properties/switch_witness.h"

namespace cimsim {
namespace {

std::vector<std::pair<Count, Count>> slots_in(const MacroSlots& place) {
  std::vector<std::pair<Count, Count>> slots;
  for (Count core = place.first_core; core < place.first_core + place.cores; ++core) {
    for (Count slot = place.slots.begin; slot < place.slots.end; ++slot)
      slots.emplace_back(core, slot);
  }
  return slots;
}

void witness(bool holds, const char* fault) {
  if (!holds) throw std::runtime_error(fault);
}

}  // namespace

SwitchWitness::SwitchWitness(const List<PlannedTask>& tasks) : tasks_(tasks) {
  for (int task = 0; task < tasks.count(); ++task) {
    const CoreKinds kinds(tasks[task].task.inputs.chip->arch());
    const auto program = frame_program(tasks[task]);
    for (Command command; program->next(command);) {
      if (!command.preloads) continue;
      if (command.target) {
        const Bits size = command.target->size();
        buffers_[{task, command.target->buffer}] = {.believed = size, .in_ddr = size};
      } else {
        write(task, command, true,
              !tasks[task].takes_turns ||
                  kinds.at_core(command.slots.first_core).macro.is_non_volatile());
      }
    }
  }
}

void SwitchWitness::watch(TaskDispatcher& dispatcher) {
  watched_ = &dispatcher;
  for (auto& [buffer, amounts] : buffers_) amounts.present = Bits(0);
}

bool SwitchWitness::Copier::next(Command& command) {
  if (!source->next(command)) return false;
  commands.push_back(command);
  return true;
}

void SwitchWitness::submit(int queue, CommandSource& program) {
  Copier& copier = programs_[queue];
  copier.source = &program;
  copier.commands.clear();
  queues_->submit(queue, copier);
}

std::optional<Cycles> SwitchWitness::dispatch(Cycles now, ProgramQueues& queues) {
  queues_ = &queues;
  return watched_->dispatch(now, *this);
}

void SwitchWitness::write(int task, const Command& command, bool believed, bool present) {
  const Weights weights{task, command.kernel->main, command.block.outputs, command.block.rows};
  for (const Slot& slot : slots_in(command.slots)) {
    if (believed) believed_macros_[{task, slot}] = weights;
    if (present) macros_[slot] = weights;
  }
}

void SwitchWitness::check_reads(int task, const Command& command) {
  std::vector<SramRegion> read = command.operands;
  if (command.sums) read.push_back(*command.sums);
  for (const SramRegion& part : read) {
    const Amounts& amounts = buffers_[{task, part.buffer}];
    witness(amounts.present == amounts.believed && amounts.present >= part.size(),
            "a command reads a buffer that is not all there");
  }
  if (command.kind != CommandKind::multiply) return;
  for (const Slot& slot : slots_in(command.slots)) {
    witness(macros_.contains(slot) && macros_.at(slot) == believed_macros_.at({task, slot}),
            "a multiply finds other weights than its own");
  }
}

void SwitchWitness::follow_buffers(int task, const Command& command, bool is_switch) {
  if (command.kind == CommandKind::store) {
    const SramRegion& part = command.operands.front();
    buffers_[{task, part.buffer}].in_ddr +=
        is_switch ? to_bits(command.transfer->runs.front().bytes()) : part.size();
  }
  if (!command.target || command.kind == CommandKind::multiply ||
      command.kind == CommandKind::vector)
    return;
  Amounts& amounts = buffers_[{task, command.target->buffer}];
  if (is_switch) {
    amounts.present += command.occupancy_change;
    witness(command.preloads || amounts.believed - amounts.present <= amounts.in_ddr,
            "a switch gives up data of which DDR has no copy");
    return;
  }
  const Bits size = command.target->size() * (command.kind == CommandKind::release ? -1 : 1);
  amounts.believed += size;
  amounts.present += size;
  if (command.kind == CommandKind::load) amounts.in_ddr += size;
  if (amounts.believed == Bits(0)) amounts.in_ddr = Bits(0);
}

void SwitchWitness::ended(int queue, CommandId id) {
  const int task = watched_->task_of(queue);
  const Command& command = programs_.at(queue).commands.at(to_index(id));
  const bool is_switch = command.group == tasks_[task].switch_group();
  const bool writes = command.kind == CommandKind::write_weights;
  if (!is_switch || writes) check_reads(task, command);
  if (writes) write(task, command, !is_switch, true);
  if (writes || command.kind == CommandKind::multiply || command.kind == CommandKind::vector)
    witness(tasks_[task].part.has_core(command.slots.first_core), "a task leaves its cores");
  follow_buffers(task, command, is_switch);
  watched_->ended(queue, id);
}

}  // namespace cimsim
