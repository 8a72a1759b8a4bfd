#include "driver/scenario/run_scenario.h"

#include <algorithm>
#include <map>

#include "driver/scenario/arrivals.h"
#include "driver/scenario/task_dispatcher.h"
#include "mapper/schedule/mapped_network.h"
#include "sim/timing/simulate.h"

namespace cimsim {
namespace {

void simulate_tasks(ScenarioResult& result, const ScenarioProgress& progress) {
  const SimulationOptions options = scenario_simulation_options(result.tasks);
  ChipContents contents(result.tasks);
  // What stays warm is known only after all tasks have run, so a first pass settles that.
  for (int passes = contents.remembers_frames() ? 2 : 1; passes > 0; --passes) {
    TaskDispatcher dispatcher(result.scenario, result.tasks, contents, [&progress](double done) {
      if (progress) progress("simulating frames", done);
    });
    result.counters = simulate(result.chip().arch(), dispatcher, options);
    result.timeline = dispatcher.timeline();
    result.other_traffic_at_work = price(result.chip(), dispatcher.other_traffic_at_work());
  }
}

TaskOutcome count_outcome(const ScenarioResult& result, int task) {
  TaskOutcome outcome;
  Seconds latencies;
  for (const Frame& frame : result.timeline.frames[task]) {
    ++outcome.frames;
    outcome.dropped += frame.end ? 0 : 1;
    outcome.missed += result.is_in_time(task, frame) ? 0 : 1;
    outcome.preemptions += frame.preemptions;
    const Seconds latency = result.seconds(frame.end.value_or(frame.arrival) - frame.arrival);
    latencies += latency;
    outcome.worst_latency = std::max(outcome.worst_latency, latency);
  }
  // A task's last frame is never dropped.
  outcome.mean_latency = latencies / static_cast<double>(outcome.ended());
  for (const Turn& turn : result.timeline.turns) {
    if (turn.task == task && turn.work != Work::run)
      outcome.switch_time += result.seconds(turn.end - turn.start);
  }
  const PlannedTask& planned = result.tasks[task];
  for (int group = planned.first_group; group <= planned.switch_group(); ++group)
    outcome.work += result.counters.groups[to_index(group)];
  outcome.switches = result.counters.groups[to_index(planned.switch_group())];
  return outcome;
}

/// Whether the frames of some team need more than all of its time. A stated duration may end before
/// the pattern of frames shows that.
bool is_overloaded(const ScenarioResult& result) {
  // A rate that is copied from a report has been rounded.
  constexpr double kAllTheTime = 1 + 1e-6;
  std::map<int, double> loads;
  for (const Turn& turn : result.timeline.turns) {
    const PlannedTask& planned = result.tasks[turn.task];
    loads[planned.part.team] += result.seconds(turn.end - turn.start) / planned.task.period() /
                                static_cast<double>(result.outcomes[turn.task].ended());
  }
  return std::ranges::any_of(loads, [](const auto& team) { return team.second > kAllTheTime; });
}

/// The same actions in this many cycles, with that share of the DDR's background in `whole`.
Tally lasting(Tally tally, double cycles, const Tally& whole) {
  const double share = whole.cycles > Cycles(0) ? cycles / whole.cycles.real() : 0;
  tally.cycles = Cycles(std::llround(cycles));
  tally.actions.ddr.refreshes =
      std::llround(static_cast<double>(whole.actions.ddr.refreshes) * share);
  tally.actions.ddr.open_time = whole.actions.ddr.open_time * share;
  return tally;
}

IdleModel idle_model_of(const ScenarioResult& result, const Chip& chip) {
  List<KindAtRest> kinds;
  for (const KindTally& kind : result.counters.total.kinds) kinds.push_back({kind.unused});
  bool sram_holds_data = false;
  for (const PlannedTask& planned : result.tasks) {
    const Residency& residency = planned.network->residency();
    sram_holds_data |= residency.warm_size(kSharedSram) > Bits(0);
    for (int own = 0; own < planned.chip->cores().count(); ++own) {
      KindAtRest& kind = kinds[planned.part.kind_on_chip(own)];
      kind.macros_hold_weights |= residency.reserved_on(own).slots > 0;
      kind.local_sram_holds_data |= residency.warm_size(own) > Bits(0);
    }
  }
  return IdleModel(chip, kinds, sram_holds_data);
}

void price_gaps(ScenarioResult& result) {
  const IdleModel idle = idle_model_of(result, result.chip());
  const IdleModel stated = idle_model_of(result, result.chip().as_stated());
  result.idle_power = idle.asleep().total();
  for (const Cycles cycles : result.timeline.gaps) {
    const Seconds gap = result.seconds(cycles);
    const SplitPower power = idle.over(gap);
    result.power.die += power.die * (gap / result.duration);
    result.power.ddr += power.ddr * (gap / result.duration);
    const Watts given = stated.over(gap).die;
    result.energy.add(given * gap, {});
    result.energy.add((power.die - given) * gap, kChipBand);
    result.energy.add(power.ddr * gap, kDdrBand);
  }
}

void price_scenario(ScenarioResult& result) {
  const Tally& total = result.counters.total;
  Cycles busy = result.timeline.end;
  for (const Cycles gap : result.timeline.gaps) busy -= gap;
  result.busy_time = result.seconds(busy);
  result.duration = result.seconds(std::max(result.timeline.end, Cycles(1)));
  const Tally awake = lasting(total, busy.real(), total);
  result.energy = energy_band(result.chip(), awake);
  price_gaps(result);
  const Price at_work = price(result.chip(), awake);
  result.power.die += at_work.chip_energy / result.duration;
  result.power.ddr += (at_work.energy - at_work.chip_energy) / result.duration;
  for (int task = 0; task < result.tasks.count(); ++task) {
    TaskOutcome& outcome = result.outcomes[task];
    outcome.energy =
        price(result.chip(), lasting(outcome.work, result.timeline.awake[task], total)).energy;
  }
  result.other_traffic = price(result.chip(), result.counters.other_traffic);
  if (const Seconds skipped = result.duration - result.other_traffic.time; skipped > Seconds(0))
    result.other_traffic.add(other_traffic_alone(result.chip()).over(skipped));
}

}  // namespace

bool ScenarioResult::is_in_time(int task, const Frame& frame) const {
  // A latency that is copied from a report has been rounded to ten digits.
  constexpr double kRounding = 1 + 1e-9;
  return frame.end &&
         seconds(*frame.end - frame.arrival) <= tasks[task].task.deadline() * kRounding;
}

SimulationOptions scenario_simulation_options(const List<PlannedTask>& tasks) {
  SimulationOptions options;
  for (const PlannedTask& planned : tasks) {
    const Graph& graph = *planned.alone.inputs.graph;
    options.op_count = std::max(options.op_count, graph.op_count());
    for (const GroupPlan& group : planned.alone.plan.groups)
      options.group_names.push_back(planned.task.name + ": " + op_names(graph, group.ops));
    options.group_names.push_back(planned.task.name + ": a switch");
  }
  options.group_count = static_cast<int>(options.group_names.size());
  return options;
}

ScenarioResult run_scenario(const Scenario& scenario, const ScenarioProgress& progress) {
  arrival_time(scenario);  // refuses too long a scenario before the planning
  ScenarioResult result{.scenario = scenario, .tasks = plan_tasks(scenario)};
  simulate_tasks(result, progress);
  for (int task = 0; task < result.tasks.count(); ++task)
    result.outcomes.push_back(count_outcome(result, task));
  if (is_overloaded(result)) result.timeline.keeps_up = false;
  price_scenario(result);
  return result;
}

}  // namespace cimsim
