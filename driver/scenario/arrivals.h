#pragma once

#include "driver/scenario/scenario.h"

namespace cimsim {

/// Every task's first frame arrives at time zero. This is the shortest time after which they all
/// arrive together again; nothing if that takes more than `most_frames`.
std::optional<Seconds> pattern_length(const List<Task>& tasks, Count most_frames);

/// How many of the task's frames arrive before this time.
Count frames_within(const Task& task, Seconds time);

/// For how long frames arrive: the stated duration, or else one pattern. Throws InputError if that
/// is too long to simulate.
Seconds arrival_time(const Scenario& scenario);

inline constexpr Count kMostFrames = 100'000;

}  // namespace cimsim
