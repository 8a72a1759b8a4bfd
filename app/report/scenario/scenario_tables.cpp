#include "app/report/scenario/scenario_tables.h"

#include <algorithm>

#include "app/report/chip_columns.h"
#include "app/report/figures.h"
#include "app/report/input_tables.h"
#include "app/report/other_options.h"
#include "app/report/other_traffic.h"
#include "app/report/run_tables.h"
#include "app/report/scenario/scenario_warnings.h"

namespace cimsim {
namespace {

constexpr std::array<std::string_view, 3> kFrameOutcomes{"met", "late", "dropped"};

double milliseconds(Seconds time) { return time.value() * 1e3; }

void add_deadlines(Row& row, const ScenarioResult& result) {
  TaskOutcome all;
  double tightest = 0;
  for (int task = 0; task < result.tasks.count(); ++task) {
    const TaskOutcome& outcome = result.outcomes[task];
    all.frames += outcome.frames;
    all.missed += outcome.missed;
    all.dropped += outcome.dropped;
    all.preemptions += outcome.preemptions;
    all.switch_time += outcome.switch_time;
    all.switches += outcome.switches;
    tightest = std::max(tightest, outcome.worst_latency / result.tasks[task].task.deadline());
  }
  row.add("duration_ms", milliseconds(result.duration),
          "For which frames arrive, or until the last has ended");
  row.add("frames", all.frames, "That arrive, of all tasks");
  row.add("missed_deadlines", all.missed, "Frames that end late or are dropped");
  row.add("dropped_frames", all.dropped,
          "Overdue before they began, while a newer frame of their task waited");
  row.add("keeps_up", result.timeline.keeps_up, "False if work piles up from frame to frame");
  row.add("meets_deadlines", all.missed == 0 && result.timeline.keeps_up,
          "Whether it keeps up, and no frame misses its deadline");
  row.add("worst_deadline_fraction", tightest, "The largest latency of a frame over its deadline");
  row.add("busy_fraction", result.busy_time / result.duration,
          "The share of the time in which any task has work");
  row.add("preemptions", all.preemptions, "How often a frame gave way to another");
  row.add("switch_time_ms", milliseconds(all.switch_time),
          "Spent on saving and restoring what switches evict");
  row.add("switch_bytes", all.switches.traffic.total(), "The DDR traffic of that");
}

void add_bandwidth(Row& row, const ScenarioResult& result) {
  const Traffic& traffic = result.counters.total.traffic;
  const auto mean = [&result](Bytes bytes) { return bytes.real() / result.duration.value() / 1e9; };
  row.add("ddr_read_bytes", traffic.read(), "Useful bytes that all frames and switches read");
  row.add("ddr_write_bytes", traffic.written(), "Likewise written");
  row.add("ddr_total_bytes", traffic.total(), "Both, without the other masters'");
  row.add("ddr_read_gb_per_s", mean(traffic.read()), "Bytes read / duration");
  row.add("ddr_write_gb_per_s", mean(traffic.written()), "Bytes written / duration");
  row.add("ddr_total_gb_per_s", mean(traffic.total()), "Bytes read and written / duration");
  row.add("ddr_busy_gb_per_s", ratio(traffic.total().real() / 1e9, result.busy_time.value()),
          "The same bytes over the time in which any task has work");
  for (std::size_t cause = 0; cause < kCauseNames.size(); ++cause) {
    row.add(std::string(kCauseNames.at(cause)) + "_bytes", traffic[static_cast<Cause>(cause)],
            cause_meaning(cause));
  }
  row.add("sram_peak_bytes", result.counters.total.sram_peak,
          "The most that the shared SRAM held, for all tasks");
}

void add_mean_power(Row& row, const ScenarioResult& result) {
  double operations = 0;
  std::optional<double> lifetime;
  for (int task = 0; task < result.tasks.count(); ++task) {
    const RunResult& alone = result.tasks[task].alone;
    operations += 2 * static_cast<double>(nominal_macs(*alone.inputs.graph)) *
                  static_cast<double>(result.outcomes[task].ended());
    if (const std::optional<double> days = alone.price.lifetime_days)
      lifetime = std::min(lifetime.value_or(*days), *days);
  }
  const Watts power = result.power.total();
  const Joules energy = power * result.duration;
  row.add("energy_uj", energy.value() * 1e6,
          "Of the die and the DDR in the whole duration, without the other masters' transfers");
  row.add("energy_low_uj", result.energy.low.value() * 1e6,
          "The low end of an 80% band around `energy_uj`");
  row.add("energy_high_uj", result.energy.high.value() * 1e6, "Its high end");
  row.add("power_w", power.value(), "`energy_uj` / duration");
  row.add("die_power_w", result.power.die.value(), "The die's part of `power_w`");
  row.add("ddr_power_w", result.power.ddr.value(), "The DDR's part of it");
  row.add("total_power_w", (power + result.other_traffic.energy / result.duration).value(),
          "`power_w` with the other masters' transfers");
  row.add("idle_power_w", result.idle_power.value(),
          "Of the die and the DDR, between frames that are far apart");
  row.add("tops", operations / 1e12 / result.duration.value(),
          "2 x the MACs of all frames that ran / duration, in 10^12 a second");
  row.add("system_tops_per_w", ratio(operations / 1e12, energy.value()), "`tops` / `power_w`");
  row.add_or_endless("lifetime_days", lifetime,
                     "Until the cells of any task wear out at its rate; empty if nothing wears");
}

void add_task_options(Row& row, const RunInputs& inputs) {
  const Table run = single_row("summary", identity_row(inputs));
  for (std::size_t column = run.index_of("overrides"); column < run.columns.size(); ++column) {
    row.columns.push_back(run.columns[column]);
    row.values.push_back(run.rows.front()[column]);
  }
  add_other_options(row, inputs.options);
}

Row task_row(const ScenarioResult& result, int index, Row row) {
  const PlannedTask& planned = result.tasks[index];
  const Task& task = planned.task;
  const TaskOutcome& outcome = result.outcomes[index];
  const auto each = [&outcome](double all) {
    return ratio(all, static_cast<double>(outcome.ended()));
  };
  row.add("fps", task.inputs.options.fps, "Samples a second, as asked for");
  row.add("latency_ms", milliseconds(outcome.mean_latency),
          "From a frame's arrival to its end: the mean of those that ran");
  row.add("worst_latency_ms", milliseconds(outcome.worst_latency), "The longest of those");
  row.add("missed_deadlines", outcome.missed, "Frames that end late or are dropped");
  row.add("energy_uj", each(outcome.energy.value() * 1e6),
          "For one frame, with its switches and the DDR's; without the gaps between frames");
  row.add("workload", task.inputs.graph->name, "The network's name");
  row.add("label", task.inputs.options.label, "The task's `label`");
  row.add("priority", task.priority, "The larger goes first");
  row.add("deadline_ms", milliseconds(task.deadline()),
          "As stated, or else the time to the next frame");
  row.add("takes_turns", planned.takes_turns,
          "Whether it shares its cores and SRAM with other tasks");
  row.add("cores", planned.part.core_count(), "That it may use");
  row.add("sram_bytes", planned.part.sram, "Of the shared SRAM, likewise");
  row.add("frames", outcome.frames, "That arrive");
  row.add("dropped_frames", outcome.dropped, "Of those, how many never ran");
  row.add("alone_latency_ms", milliseconds(planned.alone.price.total.time),
          "Of a `run` on a chip that has only those cores and that SRAM");
  row.add("preemptions", outcome.preemptions, "How often its frames gave way to others");
  row.add("switch_time_ms", each(milliseconds(outcome.switch_time)),
          "For one frame: saving and restoring its data");
  row.add("switch_bytes", each(outcome.switches.traffic.total().real()),
          "For one frame: the DDR traffic of that");
  row.add("ddr_total_bytes", each(outcome.work.traffic.total().real()),
          "For one frame, with `switch_bytes`");
  row.add("ddr_total_gb_per_s", outcome.work.traffic.total().real() / result.duration.value() / 1e9,
          "Of all its frames / duration");
  row.add("power_w", (outcome.energy / result.duration).value(),
          "The energy of all its frames / duration");
  row.add("programmed_weight_bytes", planned.alone.resident_weights,
          "Weights that its plan keeps in macros between frames");
  add_task_options(row, task.inputs);
  return row;
}

Row frame_row(const ScenarioResult& result, int task, Count number, Row row) {
  const Frame& frame = result.timeline.frames[task][to_index(number)];
  const auto since = [&result](std::optional<Cycles> time, Cycles start = {}) {
    return time ? std::optional(milliseconds(result.seconds(*time - start))) : std::nullopt;
  };
  row.add("frame", number, "Its number in its task, from 0");
  row.add_optional("arrival_ms", since(frame.arrival), "From the start of the scenario");
  row.add_optional("start_ms", since(frame.start), "When it first ran; empty if it was dropped");
  row.add_optional("end_ms", since(frame.end), "When its last byte was in DDR");
  row.add_optional("latency_ms", since(frame.end, frame.arrival), "From its arrival to its end");
  row.add("preemptions", frame.preemptions, "How often it gave way to another");
  const std::size_t missed = frame.end ? 1 : 2;
  row.add_word("outcome",
               std::string(kFrameOutcomes.at(result.is_in_time(task, frame) ? 0 : missed)),
               kFrameOutcomes, "`met`, `late` or `dropped`");
  return row;
}

Row turn_row(const ScenarioResult& result, const Turn& turn, Row row) {
  row.add("frame", turn.frame, "The frame that runs, or that the data is for");
  row.add_word("work", std::string(kWorkNames.at(static_cast<std::size_t>(turn.work))), kWorkNames,
               "`run`; `save`, as its data makes room; or `restore`, as that comes back");
  row.add("start_ms", milliseconds(result.seconds(turn.start)), "From the start of the scenario");
  row.add("end_ms", milliseconds(result.seconds(turn.end)), "Likewise");
  return row;
}

}  // namespace

Row scenario_identity(const Scenario& scenario) {
  const RunInputs& common = scenario.common;
  std::string networks;
  for (const Task& task : scenario.tasks) {
    networks += (networks.empty() ? "" : " + ") +
                (task.inputs.graph ? task.inputs.graph->name : task.inputs.options.workload);
  }
  std::string overrides = overrides_text(common.options);
  for (const std::string& change : common.options.task_settings)
    overrides += (overrides.empty() ? "" : ";") + change;
  Row row = row_of_run(scenario_id(scenario));
  row.add("label", common.options.label, "From `--label`");
  add_version(row);
  row.add("scenario", scenario.name, "The scenario's name");
  row.add("workload", networks, "The names of its networks, joined by `+`");
  row.add("arch", common.chip ? common.chip->arch().name : common.options.arch, "The chip's name");
  row.add("overrides", overrides, "The file's `set`, `--set` and `--task`, joined by `;`");
  row.add("tasks", std::ssize(scenario.tasks), "How many there are");
  return row;
}

Row scenario_summary(const ScenarioResult& result) {
  Row row = scenario_identity(result.scenario);
  add_deadlines(row, result);
  add_bandwidth(row, result);
  add_mean_power(row, result);
  add_other_traffic(row, result.other_traffic, !result.other_traffic_at_work.gets_rate());
  add_area(row, result.chip());
  add_macro_limits(row, result.chip());
  add_chip_in_brief(row, result.chip());
  add_warnings(row, result.chip(), scenario_warnings(result));
  return row;
}

std::vector<Table> scenario_tables(const ScenarioResult& result) {
  const std::string id = scenario_id(result.scenario);
  const auto row_of_task = [&](int task) {
    Row row = row_of_run(id);
    row.add("task", result.tasks[task].task.name, "The task's name");
    return row;
  };
  Table tasks{.name = "tasks",
              .brief = {"task", "fps", "latency_ms", "worst_latency_ms", "missed_deadlines",
                        "energy_uj", "preemptions", "switch_bytes"}};
  Table frames{
      .name = "frames",
      .brief = {"task", "frame", "arrival_ms", "start_ms", "end_ms", "latency_ms", "outcome"}};
  Table turns{.name = "timeline", .brief = {"task", "frame", "work", "start_ms", "end_ms"}};
  for (int task = 0; task < result.tasks.count(); ++task) {
    tasks.add(task_row(result, task, row_of_task(task)));
    for (Count frame = 0; frame < std::ssize(result.timeline.frames[task]); ++frame)
      frames.add(frame_row(result, task, frame, row_of_task(task)));
  }
  for (const Turn& turn : result.timeline.turns)
    turns.add(turn_row(result, turn, row_of_task(turn.task)));
  return {single_row("summary", scenario_summary(result)), std::move(tasks), std::move(frames),
          std::move(turns)};
}

ScenarioResult blank_scenario_result() {
  const RunResult alone = blank_result();
  const Task task{.inputs = alone.inputs};
  return {.scenario = {.common = alone.inputs, .tasks = {task}},
          .tasks = {PlannedTask{.task = task, .alone = alone}},
          .timeline = {.frames = {std::vector<Frame>(1)}, .turns = {Turn{}}},
          .outcomes = {TaskOutcome{}},
          .duration = task.period()};
}

}  // namespace cimsim
