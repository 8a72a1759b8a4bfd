#include "driver/scenario/frame_source.h"

namespace cimsim {

FrameSource::FrameSource(const PlannedTask& planned, int task, ChipContents& contents)
    : program_(frame_program(planned)),
      takes_turns_(planned.takes_turns),
      task_(task),
      contents_(&contents) {}

bool FrameSource::next(Command& command) {
  if (!program_->next(command)) return false;
  if (command.preloads)
    command = {.id = command.id, .group = command.group, .after = std::move(command.after)};
  if (!takes_turns_) return true;
  if (command.kind == CommandKind::launch) {
    launch_ = command.id;
    ++launches_;
  }
  // Weights that enter the macros before their group's launch may be lost in a switch, so their
  // source must stay until then.
  if (command.kind == CommandKind::release && launch_) command.after.push_back(*launch_);
  if (command.kind != CommandKind::join && command.kind != CommandKind::multiply &&
      command.kind != CommandKind::vector) {
    pending_.emplace(command.id, Pending{command, launches_});
  }
  return true;
}

void FrameSource::ended(CommandId id) {
  if (auto found = pending_.extract(id))
    contents_->ended(task_, std::move(found.mapped().command), found.mapped().launches);
}

}  // namespace cimsim
