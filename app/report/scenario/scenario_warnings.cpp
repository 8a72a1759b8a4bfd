#include "app/report/scenario/scenario_warnings.h"

#include <fmt/core.h>

#include "app/report/other_traffic.h"
#include "app/report/terminal.h"
#include "arch/cost/provenance.h"

namespace cimsim {
namespace {

std::string time_text(Seconds time) { return with_prefix(time.value(), "s"); }

/// Says so if the task would be in time, but for one group of a less urgent task.
std::string blocking_group(const ScenarioResult& result, const PlannedTask& planned) {
  const Seconds slack = planned.task.deadline() - planned.alone.price.total.time;
  for (const PlannedTask& other : result.tasks) {
    if (&other == &planned || other.part.team != planned.part.team ||
        other.task.priority >= planned.task.priority || slack < Seconds(0))
      continue;
    Seconds longest;
    for (const Price& group : other.alone.price.groups) longest = std::max(longest, group.time);
    if (longest <= slack) continue;
    return fmt::format(
        "; it cannot interrupt a group of task {} that takes {}, so fuse that "
        "task less, or give this one cores",
        other.task.name, time_text(longest));
  }
  return "";
}

void warn_of_task(const ScenarioResult& result, int task, std::vector<std::string>& warnings) {
  const PlannedTask& planned = result.tasks[task];
  const TaskOutcome& outcome = result.outcomes[task];
  const std::string& name = planned.task.name;
  if (outcome.missed > 0) {
    warnings.push_back(fmt::format(
        "task {} misses {} of {} deadlines of {}: a frame takes up to {}, and {} alone{}", name,
        outcome.missed, outcome.frames, time_text(planned.task.deadline()),
        time_text(outcome.worst_latency), time_text(planned.alone.price.total.time),
        blocking_group(result, planned)));
  }
  if (const Tally& alone = planned.alone.counters.total; alone.spill_count > 0) {
    warnings.push_back(
        fmt::format("task {} overflows its SRAM: {} evictions add {} of DDR traffic to each frame",
                    name, alone.spill_count, with_prefix(alone.eviction_bytes.real(), "B")));
  }
  if (const Bytes lost = outcome.switches.traffic[Cause::read_weight_reload];
      planned.alone.plan.assignment.warm && lost > Bytes(0)) {
    warnings.push_back(fmt::format(
        "task {} does not stay warm: it fetches {} of weights for each frame that other tasks have "
        "evicted; cores of its own would keep them",
        name, with_prefix(lost.real() / static_cast<double>(outcome.ended()), "B")));
  }
}

}  // namespace

std::vector<std::string> scenario_warnings(const ScenarioResult& result) {
  std::vector<std::string> warnings = chip_warnings(result.chip());
  if (!result.timeline.keeps_up) {
    warnings.emplace_back(
        "the chip does not keep up: work is left over when the pattern of frames begins again, so "
        "the figures hold only for the time that was simulated");
  }
  for (int task = 0; task < result.tasks.count(); ++task) warn_of_task(result, task, warnings);
  warn_of_other_traffic(warnings, result.chip().arch().ddr, result.other_traffic);
  return warnings;
}

}  // namespace cimsim
