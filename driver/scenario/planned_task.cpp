#include "driver/scenario/planned_task.h"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/lower/ddr_layout.h"

namespace cimsim {
namespace {

class PlacedProgram : public CommandSource {
 public:
  explicit PlacedProgram(const PlannedTask& planned)
      : planned_(&planned),
        kinds_(planned.task.inputs.chip->arch()),
        program_(lower(*planned.network, {}, planned.task.inputs.options.max_commands)) {}

  bool next(Command& command) override {
    if (!program_->next(command)) return false;
    place(command);
    if (command.refill) place(*command.refill);
    return true;
  }

 private:
  void place(Command& command) const {
    const auto move = [this](Count& core) { core = planned_->part.core_on_chip(core); };
    command.group += planned_->first_group;
    for (SramRegion& operand : command.operands) move(operand.memory);
    if (command.target) move(command.target->memory);
    if (command.sums) move(command.sums->memory);
    move(command.local_read.core);
    move(command.local_write.core);
    move(command.slots.first_core);
    if (Interval& slots = command.slots.slots; !slots.empty()) {
      const Count first = planned_->first_slots[kinds_.kind_of(command.slots.first_core)];
      slots = {slots.begin + first, slots.end + first};
    }
    if (!command.transfer) return;
    command.transfer->base = planned_->first_address;
    for (StridedRuns& runs : command.transfer->runs) runs.address += planned_->first_address;
  }

  const PlannedTask* planned_;
  CoreKinds kinds_;
  std::unique_ptr<CommandSource> program_;
};

void check_plan(const PlannedTask& planned) {
  const Assignment& assignment = planned.alone.plan.assignment;
  if (assignment.replicas > 1) {
    throw InputError("its mapping file has replicas; list the task several times, with cores");
  }
  // An expert that no token chose has no commands, so a switch could not bring it back.
  if (planned.takes_turns && assignment.warm &&
      std::ranges::any_of(planned.alone.inputs.graph->tensors,
                          [](const Tensor& tensor) { return tensor.idle_copies > 0; })) {
    throw InputError("a mixture of experts stays warm only on cores of its own; give it cores");
  }
}

void plan_alone(PlannedTask& planned) {
  const Chip& whole = *planned.task.inputs.chip;
  RunInputs inputs = planned.task.inputs;
  inputs.chip = planned.chip = std::make_shared<const Chip>(chip_of(planned.part, whole));
  planned.alone = run(inputs);
  planned.network = planned.alone.network;
  check_plan(planned);
  if (!planned.takes_turns) return;

  Bytes need = std::max(planned.alone.counters.total.sram_peak, Bytes(1));
  for (const MappedGroup& group : planned.network->groups())
    need = std::max(need, group.footprint.total);
  if (need >= planned.part.sram) return;
  planned.chip = std::make_shared<const Chip>(chip_of({planned.part.cores, need}, whole));
  planned.network = std::make_shared<const MappedNetwork>(*planned.alone.storage, *planned.chip,
                                                          planned.alone.plan);
}

// Warm tasks that write no weights at run time lie side by side in the macros, as far as they fit.
void stack_resident_weights(List<PlannedTask>& tasks, const Chip& chip) {
  List<Count> taken(chip.cores().size());
  for (PlannedTask& planned : tasks) {
    planned.first_slots.resize(taken.size());
    const Residency& residency = planned.network->residency();
    if (!planned.takes_turns || !residency.complete) continue;
    for (const auto& [own_kind, reserved] : residency.reserved) {
      const int kind = planned.part.kind_on_chip(own_kind);
      const CoreModel& core = chip.core(kind);
      if (core.macro().is_non_volatile() || taken[kind] + reserved.slots > core.slots()) continue;
      planned.first_slots[kind] = std::exchange(taken[kind], taken[kind] + reserved.slots);
    }
  }
}

void lay_out_ddr(List<PlannedTask>& tasks, const DdrSpec& ddr) {
  // Whole rows of every channel, so that a task's transfers fall on the bursts as they do alone.
  const auto rows = [&ddr](Bytes size) {
    return round_up(size.value(), ddr.row_size.value() * ddr.channels);
  };
  Count end = 0;
  for (PlannedTask& planned : tasks) {
    planned.first_address = end;
    // Spilled partial sums may reach past the last tensor, by as much as the SRAM holds.
    planned.switch_area = end + rows(DdrLayout(*planned.network).stride() + planned.part.sram);
    end = planned.switch_area + (planned.takes_turns ? rows(planned.part.sram) : 0);
  }
  if (tasks.size() > 1 && Bytes(end) > ddr.capacity()) {
    throw UnmappableError(fmt::format(
        "the tasks need {} B of DDR together, but there are {} B; raise ddr.channels or ddr.rows",
        end, ddr.capacity().value()));
  }
}

}  // namespace

List<PlannedTask> plan_tasks(const Scenario& scenario) {
  const List<ChipPart> parts = divide_chip(scenario);
  List<PlannedTask> tasks;
  for (int index = 0; index < parts.count(); ++index) {
    PlannedTask planned{
        .task = scenario.tasks[index],
        .part = parts[index],
        .takes_turns = std::ranges::count(parts, parts[index].team, &ChipPart::team) > 1,
        .first_group = tasks.empty() ? 0 : tasks.back().switch_group() + 1};
    planned.task.blamed([&planned] { plan_alone(planned); });
    tasks.push_back(std::move(planned));
  }
  stack_resident_weights(tasks, *scenario.common.chip);
  lay_out_ddr(tasks, scenario.common.chip->arch().ddr);
  return tasks;
}

std::unique_ptr<CommandSource> frame_program(const PlannedTask& planned) {
  return std::make_unique<PlacedProgram>(planned);
}

}  // namespace cimsim
