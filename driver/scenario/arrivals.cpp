#include "driver/scenario/arrivals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cimsim {
namespace {

// Each frame is simulated, so a longer pattern is run only if the user asks for it.
constexpr Count kMostFramesInPattern = 1000;
// Of a period: two arrivals that are nearer than this come together.
constexpr double kTogether = 1e-6;
constexpr Seconds kLongestScenario{1e6};

double frames_in(const List<Task>& tasks, Seconds time) {
  double frames = 0;
  for (const Task& task : tasks) frames += std::ceil(time / task.period() - kTogether);
  return frames;
}

}  // namespace

std::optional<Seconds> pattern_length(const List<Task>& tasks, Count most_frames) {
  const Seconds longest = std::ranges::max_element(tasks, {}, &Task::period)->period();
  for (Count periods = 1; periods <= most_frames; ++periods) {
    const Seconds time = longest * static_cast<double>(periods);
    if (frames_in(tasks, time) > static_cast<double>(most_frames)) break;
    if (std::ranges::all_of(tasks, [time](const Task& task) {
          return std::abs(std::remainder(time / task.period(), 1)) < kTogether;
        })) {
      return time;
    }
  }
  return std::nullopt;
}

Count frames_within(const Task& task, Seconds time) {
  return std::max<Count>(std::llround(std::ceil(time / task.period() - kTogether)), 1);
}

Seconds arrival_time(const Scenario& scenario) {
  for (const Task& task : scenario.tasks) {
    if (std::max(task.period(), task.deadline()) <= kLongestScenario) continue;
    throw InputError(task.where(),
                     fmt::format("its period and its deadline must be at most {:.0f} s",
                                 kLongestScenario.value()));
  }
  const std::optional<Seconds> time =
      scenario.duration ? scenario.duration : pattern_length(scenario.tasks, kMostFramesInPattern);
  const std::string& place = scenario.common.options.scenario;
  if (!time) {
    throw InputError(place, fmt::format("the tasks' rates repeat only after more than {} frames; "
                                        "round them, or state a time, as in duration: 200 ms",
                                        kMostFramesInPattern));
  }
  if (*time > kLongestScenario || frames_in(scenario.tasks, *time) > kMostFrames) {
    throw InputError(
        place, fmt::format("it lasts more than {:.0f} s or {} frames; state a shorter duration",
                           kLongestScenario.value(), kMostFrames));
  }
  return *time;
}

}  // namespace cimsim
