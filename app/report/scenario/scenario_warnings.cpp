#include "app/report/scenario/scenario_warnings.h"

#include <fmt/core.h>

#include "app/report/other_traffic.h"
#include "app/report/terminal.h"
#include "arch/cost/provenance.h"
#include "arch/spec/ddr_access.h"

namespace cimsim {
namespace {

// Times that differ by less than this factor are not worth a warning.
constexpr double kTolerance = 1.02;

std::string time_text(Seconds time) { return with_prefix(time.value(), "s"); }

bool is_less_urgent(const Task& task, const Task& than) {
  return task.priority == than.priority ? task.deadline() > than.deadline()
                                        : task.priority < than.priority;
}

/// Says so if the task would be in time, but for one group of a less urgent task.
std::string blocking_group(const ScenarioResult& result, const PlannedTask& planned) {
  const Seconds slack = planned.task.deadline() - planned.alone.price.total.time;
  for (const PlannedTask& other : result.tasks) {
    if (other.part.team != planned.part.team || !is_less_urgent(other.task, planned.task) ||
        slack < Seconds(0))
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
        "task {} misses {} of {} deadlines of {}: {} takes up to {}, and {} alone{}", name,
        outcome.missed, outcome.frames, time_text(planned.task.deadline()),
        outcome.dropped > 0 ? fmt::format("it drops {}; a frame that runs", outcome.dropped)
                            : "a frame",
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

// Each task's first frame arrives at once, so a duration that ends within a period holds too many.
void warn_of_duration(const ScenarioResult& result, int task, std::vector<std::string>& warnings) {
  const Task& own = result.tasks[task].task;
  const Count frames = result.outcomes[task].frames;
  if (frames == 0) return;
  const double excess = own.period() * static_cast<double>(frames) / result.timeline.arrival_time;
  if (excess <= kTolerance) return;
  warnings.push_back(fmt::format(
      "in {}, task {} runs at {} fps and not {}, so the mean bandwidth and power are too high; "
      "state a longer duration, or a multiple of {}",
      time_text(result.timeline.arrival_time), own.name, rounded(own.inputs.options.fps * excess),
      rounded(own.inputs.options.fps), time_text(own.period())));
}

void warn_of_others(const ScenarioResult& result, std::vector<std::string>& warnings) {
  const DdrSpec& ddr = result.chip().arch().ddr;
  if (result.other_traffic_at_work.gets_rate()) {
    warn_of_other_traffic(warnings, ddr, result.other_traffic);
  } else {
    warn_of_other_traffic(warnings, ddr, result.other_traffic_at_work, " while the chip has work");
  }
  if (const auto& trace = ddr.other_traffic.trace;
      trace && trace->period > result.duration * kTolerance) {
    warnings.push_back(fmt::format(
        "the frames meet only the first {} of the other masters' trace; state a duration of {}",
        time_text(result.duration), time_text(trace->period)));
  }
}

}  // namespace

std::vector<std::string> scenario_warnings(const ScenarioResult& result) {
  std::vector<std::string> warnings = chip_warnings(result.chip());
  if (!result.timeline.keeps_up) {
    warnings.emplace_back(
        "the chip does not keep up: work piles up from frame to frame, so the figures hold only "
        "for the time that was simulated");
  }
  for (int task = 0; task < result.tasks.count(); ++task) {
    warn_of_task(result, task, warnings);
    warn_of_duration(result, task, warnings);
  }
  warn_of_others(result, warnings);
  return warnings;
}

}  // namespace cimsim
