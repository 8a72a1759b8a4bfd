#pragma once

#include "driver/scenario/planned_task.h"
#include "driver/scenario/timeline.h"
#include "sim/timing/simulation_options.h"

namespace cimsim {

/// What one task did in the whole scenario.
struct TaskOutcome {
  Count frames = 0;  ///< that arrived
  Count dropped = 0;
  Count missed = 0;  ///< dropped or late
  Count preemptions = 0;
  Seconds mean_latency;  ///< from a frame's arrival to its end, of those that ran
  Seconds worst_latency;
  Seconds switch_time;
  Tally work;  ///< with its switches
  Tally switches;
  /// Of its commands, with what the chip draws in any case while the task holds it.
  Joules energy;

  Count ended() const { return frames - dropped; }
};

struct ScenarioResult {
  Scenario scenario;
  List<PlannedTask> tasks;
  Timeline timeline;
  Counters counters;
  List<TaskOutcome> outcomes;

  Seconds duration;
  Seconds busy_time;  ///< in which any task has work
  SplitPower power;   ///< the mean, with the gaps; without the other masters' transfers
  EnergyBand energy;  ///< around that power's, in the whole duration
  Watts idle_power;
  OtherPrice other_traffic;
  /// While any task has work. Over the whole duration, the gaps would hide that they starve then.
  OtherPrice other_traffic_at_work;

  const Chip& chip() const { return *scenario.common.chip; }
  Seconds seconds(Cycles cycles) const { return cycles / chip().arch().clock; }
  /// Whether the frame has ended in time.
  bool is_in_time(int task, const Frame& frame) const;
};

/// Is told what is being done, and the fraction of it that is.
using ScenarioProgress = std::function<void(std::string_view what, double done)>;

/// Plans each task, simulates them all on one timeline, and prices that. The scenario's files must
/// have been read. Throws InputError or UnmappableError.
ScenarioResult run_scenario(const Scenario& scenario, const ScenarioProgress& progress = {});

/// For the groups of all these tasks.
SimulationOptions scenario_simulation_options(const List<PlannedTask>& tasks);

}  // namespace cimsim
