#pragma once

#include "driver/scenario/chip_contents.h"

namespace cimsim {

/// The program of one frame, without its preloads: the chip's contents answer for those. If the
/// task takes turns, it keeps them up to date. Its arguments must outlive it.
class FrameSource : public CommandSource {
 public:
  FrameSource(const PlannedTask& planned, int task, ChipContents& contents);

  bool next(Command& command) override;
  void ended(CommandId id);

 private:
  struct Pending {
    Command command;
    Count launches = 0;
  };

  std::unique_ptr<CommandSource> program_;
  bool takes_turns_;
  int task_;
  ChipContents* contents_;
  std::optional<CommandId> launch_;  ///< the latest
  Count launches_ = 0;
  std::unordered_map<CommandId, Pending> pending_;  ///< those that will change the contents
};

}  // namespace cimsim
