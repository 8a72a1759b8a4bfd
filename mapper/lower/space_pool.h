#pragma once

#include <deque>

#include "mapper/lower/command_queue.h"

namespace cimsim {

/// The SRAM's free space. It has no addresses, but remembers which release freed each lot, so that
/// a command that takes the space can wait for that release. The oldest lots are taken first.
class SpacePool {
 public:
  SpacePool(CommandQueue& queue, Bits capacity)
      : queue_(&queue), free_(capacity), lots_{{capacity, kNone}} {}

  Bits free() const { return free_; }
  /// Adds the releases that made this room to `after`.
  void take(Bits size, Dependencies& after);
  void give(Bits size, CommandId release);

 private:
  struct Lot {
    Bits size;
    CommandId release;
  };

  CommandQueue* queue_;
  Bits free_;
  std::deque<Lot> lots_;
};

}  // namespace cimsim
