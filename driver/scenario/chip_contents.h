#pragma once

#include <unordered_map>

#include "driver/scenario/switch_program.h"

namespace cimsim {

/// What each task has in the SRAMs and the macros, as its commands end, and so what a switch from
/// one task to another must move. The SRAM has no addresses, so amounts are all that counts.
class ChipContents {
 public:
  /// A task that takes no turns begins with all that it keeps between frames, and the others with
  /// only their non-volatile weights. `tasks` must outlive it.
  explicit ChipContents(const List<PlannedTask>& tasks);

  /// Whether what a task finds at its next frame depends on the other tasks' frames before it.
  bool remembers_frames() const;

  /// Claims, at no cost, the room of what the task has on chip as a simulation begins.
  SwitchProgram occupy(int task) const;
  /// Clears as much of what `victim` holds as `task` needs. What DDR lacks is saved first.
  SwitchProgram evict(int victim, int task);
  /// Brings back all that the task has lost, once the others have made room.
  SwitchProgram restore(int task);

  /// A command of the task's frame has ended, which comes after so many launches.
  void ended(int task, Command command, Count launches);

 private:
  struct Held {
    SramRegion place;
    Bits size;     ///< that the task's program takes to be there
    Bits absent;   ///< of that, evicted by a switch
    Bits unsaved;  ///< of what is there, without a copy in DDR
    bool computed = false;
  };

  struct Holdings {
    std::map<BufferId, Held> buffers;
    std::vector<Command> resident;        ///< writes, of those in volatile macros
    std::multimap<Count, Command> ahead;  ///< writes for groups not launched yet, by their launch
    Count launches = 0;
  };

  void find_preloads(int task);
  Bits excess(int task, Count memory) const;
  Cause cause_of_reload(int task, TensorId tensor) const;
  static void change_buffer(Holdings& own, const Command& command);
  /// Marks the slots as the task's, and tells whether they all were.
  bool claim(int task, const MacroSlots& place);

  const List<PlannedTask>* tasks_;
  List<Holdings> holdings_;
  std::unordered_map<Count, List<int>> slot_owners_;  ///< by core
};

}  // namespace cimsim
