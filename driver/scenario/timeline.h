#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "common/list.h"
#include "common/units.h"

namespace cimsim {

/// One batch of a task. Times count from the start of the scenario.
struct Frame {
  Cycles arrival;
  std::optional<Cycles> start;
  std::optional<Cycles> end;  ///< nothing if it was dropped
  Count preemptions = 0;
};

enum class Work { run, save, restore };
inline constexpr std::array<std::string_view, 3> kWorkNames{"run", "save", "restore"};

/// A time for which a task holds its cores.
struct Turn {
  int task = 0;
  Count frame = 0;  ///< its oldest that has not ended
  Work work = Work::run;
  Cycles start;
  Cycles end;
};

/// What happened when.
struct Timeline {
  List<std::vector<Frame>> frames;  ///< for each task
  std::vector<Turn> turns;          ///< in the order of their ends
  std::vector<Cycles> gaps;         ///< in which nothing runs
  /// For each task, the cycles of its turns. Those that several tasks share are divided evenly.
  List<double> awake;
  Seconds arrival_time;  ///< for which frames arrived
  Cycles end;            ///< of that time, or of the last frame if that is later
  /// False if work piles up from frame to frame.
  bool keeps_up = true;
};

}  // namespace cimsim
