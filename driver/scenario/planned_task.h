#pragma once

#include "driver/run.h"
#include "driver/scenario/chip_parts.h"

namespace cimsim {

/// A task with its plan, and its place on the chip and in the DDR.
struct PlannedTask {
  Task task;
  ChipPart part;
  bool takes_turns = false;  ///< its team has other tasks
  RunResult alone;           ///< one frame, on a chip that has only its part

  /// The plan of `alone`, with no more SRAM than it needs if it takes turns: what it leaves, the
  /// others need not clear for it.
  std::shared_ptr<const Chip> chip;
  std::shared_ptr<const MappedNetwork> network;

  /// By how many slots its weights are moved up on each of the chip's kinds of core.
  List<Count> first_slots;
  Count first_address = 0;
  Count switch_area = 0;  ///< the address to which a switch evicts its data
  int first_group = 0;    ///< its groups' numbers in the simulation begin here

  /// The number under which its switches are counted.
  int switch_group() const { return first_group + static_cast<int>(alone.plan.groups.size()); }
};

/// In the file's order. Throws InputError or UnmappableError, which name the task.
List<PlannedTask> plan_tasks(const Scenario& scenario);

/// One frame's commands, with the whole chip's cores and addresses. `planned` must outlive it.
std::unique_ptr<CommandSource> frame_program(const PlannedTask& planned);

}  // namespace cimsim
