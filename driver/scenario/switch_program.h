#pragma once

#include "driver/scenario/planned_task.h"

namespace cimsim {

/// The commands that move one task's data off the chip or back. It lies in one piece in the task's
/// switch area.
class SwitchProgram : public CommandSource {
 public:
  explicit SwitchProgram(const PlannedTask& planned) : planned_(&planned) {}

  bool next(Command& command) override;
  bool empty() const { return commands_.empty(); }

  /// Each is for `size` of the buffer that `place` names.
  void preload(const SramRegion& place, Bits size);
  void drop(const SramRegion& place, Bits size);
  void save(const SramRegion& place, Bits size);
  void load(const SramRegion& place, Bits size, Cause cause);
  /// DDR reaches a local SRAM only through the shared one, which must have room for `size`.
  void load_local(const SramRegion& place, Bits size, Cause cause);
  /// Repeats a write of weights, once all loads have ended.
  void rewrite(Command write, Cause cause);

 private:
  Command& add(CommandKind kind, std::vector<CommandId> after);
  CommandId release(const SramRegion& place, Bits size, std::vector<CommandId> after);
  Transfer transfer(const SramRegion& place, Bits size, Cause cause);

  const PlannedTask* planned_;
  std::vector<Command> commands_;
  std::size_t read_ = 0;
  Bytes moved_;
  std::vector<CommandId> room_;  ///< after which the shared SRAM is free again
  std::vector<CommandId> loads_;
};

}  // namespace cimsim
