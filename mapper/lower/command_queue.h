#pragma once

#include <deque>

#include "mapper/program/command.h"

namespace cimsim {

/// Commands that something waits for. kNone stands for nothing, and is dropped.
using Dependencies = std::vector<CommandId>;

/// The commands that have been made but not yet read.
class CommandQueue {
 public:
  explicit CommandQueue(Count limit) : limit_(limit) {}

  void start_group(int group) { group_ = group; }
  int group() const { return group_; }
  /// Appends a command for the caller to fill in.
  Command& add(CommandKind kind, Dependencies after);
  /// One id that stands for all of these; it adds a command only where there are several.
  CommandId join(Dependencies after);
  /// Appends to a list that is to stay short.
  void note(Dependencies& list, CommandId id);

  BufferId new_buffer() { return next_buffer_++; }

  bool take(Command& command);
  Count limit() const { return limit_; }

 private:
  Count limit_;
  int group_ = 0;
  CommandId next_id_ = 0;
  BufferId next_buffer_ = 0;
  /// Places are used again once all have been taken. Those from `taken_` to `added_` wait.
  std::deque<Command> places_;
  std::size_t taken_ = 0;
  std::size_t added_ = 0;
};

[[noreturn]] void refuse_long_program(Count limit);

}  // namespace cimsim
