#pragma once

#include <unordered_map>

#include "mapper/lower/command_queue.h"

namespace cimsim {

/// Who last wrote and who last used each macro slot, and where rotating weights go next.
class SlotTable {
 public:
  SlotTable(Count slots_per_core, Count resident_slots)
      : slots_(slots_per_core), resident_(resident_slots) {}

  /// Groups fill the slots from alternate ends, so that the next one's weights can come early.
  void turn_around() {
    mirrored_ = !mirrored_;
    cursor_ = 0;
  }
  /// The real position of `size` slots that a placement has at `first`.
  Interval locate(Count first, Count size) const {
    return mirrored_ ? Interval{slots_ - first - size, slots_ - first}
                     : Interval{resident_ + first, resident_ + first + size};
  }
  /// The next `size` slots in turn among those from `first` on, as a placement counts them.
  Count next_in_ring(Count first, Count size) {
    if (cursor_ < first || cursor_ + size > slots_ - resident_) cursor_ = first;
    cursor_ += size;
    return cursor_ - size;
  }

  /// Adds what must end before these slots are overwritten.
  void add_last_users(const MacroSlots& place, Dependencies& after);
  void record_write(const MacroSlots& place, CommandId write);
  /// Notes a multiply on one core. Those that use the same slots must be ordered.
  void record_use(const MacroSlots& place, CommandId multiply);
  CommandId writer(const MacroSlots& place) {
    return at(place.first_core, place.slots.begin).writer;
  }

 private:
  struct Slot {
    CommandId writer = kNone;
    CommandId last_user = kNone;
  };

  Slot& at(Count core, Count slot) { return table_[core * slots_ + slot]; }

  Count slots_;
  Count resident_;
  bool mirrored_ = true;
  Count cursor_ = 0;
  std::unordered_map<Count, Slot> table_;  ///< only those that were used
};

}  // namespace cimsim
