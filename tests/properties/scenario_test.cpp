#include "arch/file/hardware_file.h"
#include "driver/scenario/run_scenario.h"
#include "sim/timing/simulate.h"
#include "tests/properties/random_chip.h"
#include "tests/properties/random_graph.h"
#include "tests/properties/switch_witness.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

constexpr Count kScenarioCases = 60;

Scenario random_scenario(Dice& dice, Count tasks) {
  Scenario scenario;
  scenario.common.chip = std::make_shared<const Chip>(parse_arch(random_chip(dice)));
  for (Count index = 0; index < tasks; ++index) {
    Task& task = scenario.tasks.emplace_back(Task{.name = std::to_string(index)});
    task.inputs.chip = scenario.common.chip;
    task.inputs.graph = std::make_shared<const Graph>(random_graph(dice));
    PlanOptions& planning = task.inputs.options.planning;
    planning.fusion = dice.pick({Fusion::none, Fusion::none, Fusion::pairs, Fusion::naive});
    planning.keep_on_chip = !dice.one_in(4);
    planning.warm = dice.one_in(3);
    task.priority = dice.one_in(4) ? 0 : index;
    if (index == 2 && dice.one_in(2)) task.cores[""] = {.fraction = 0.5};
  }
  return scenario;
}

/// Nothing if a network does not fit its part of the chip.
std::optional<List<PlannedTask>> planned_if_possible(const Scenario& scenario) {
  try {
    return plan_tasks(scenario);
  } catch (const UnmappableError&) {
    return std::nullopt;
  }
}

// The first task has one frame, and those of the others arrive while it runs.
void crowd_frames(Scenario& scenario, List<PlannedTask>& tasks, Dice& dice) {
  Seconds all(1e-9);
  for (const PlannedTask& planned : tasks) all += planned.alone.price.total.time;
  scenario.duration = all * 3;
  for (int task = 0; task < tasks.count(); ++task) {
    const Seconds own = tasks[task].alone.price.total.time;
    const Seconds period =
        task == 0 ? all * 2 : own + all * (static_cast<double>(dice.between(5, 40)) / 100);
    scenario.tasks[task].inputs.options.fps = tasks[task].task.inputs.options.fps =
        static_cast<double>(tasks[task].task.inputs.graph->batch) / period.value();
  }
}

void check_counts(const List<PlannedTask>& tasks, const Timeline& timeline,
                  const Counters& counters) {
  for (int task = 0; task < tasks.count(); ++task) {
    const Tally& alone = tasks[task].alone.counters.total;
    const Count ended = std::ranges::count_if(
        timeline.frames[task], [](const Frame& frame) { return frame.end.has_value(); });
    Tally own;
    for (int group = tasks[task].first_group; group < tasks[task].switch_group(); ++group)
      own += counters.groups[to_index(group)];
    CHECK(own.executed_macs == alone.executed_macs * ended);
    CHECK(own.traffic.total().value() == alone.traffic.total().value() * ended);
  }
  for (const Turn& one : timeline.turns) {
    CHECK(std::ranges::count_if(timeline.turns, [&](const Turn& other) {
            return tasks[one.task].part.team == tasks[other.task].part.team &&
                   one.start < other.end && other.start < one.end;
          }) == 1);
  }
}

TEST_CASE("a random scenario of one task equals its run") {
  Count ran = 0;
  for (const std::uint64_t seed : case_seeds(kScenarioCases)) {
    INFO("CIMSIM_FIRST_SEED=" << seed);
    Dice dice(seed);
    const Scenario scenario = random_scenario(dice, 1);
    if (!planned_if_possible(scenario)) continue;
    const RunResult alone = run(scenario.tasks[0].inputs);
    if (!alone.price.meets_fps) continue;
    const ScenarioResult result = run_scenario(scenario);
    CHECK(result.outcomes[0].worst_latency.value() == alone.price.total.time.value());
    CHECK(result.counters.total.traffic == alone.counters.total.traffic);
    CHECK_THAT(result.outcomes[0].energy.value(),
               WithinRel(alone.price.total.energy.value(), 1e-9));
    CHECK_THAT(result.power.total().value(),
               WithinRel(alone.price.power_at_fps.total().value(), 1e-5));
    CHECK(result.other_traffic_at_work.gets_rate() == alone.price.other_traffic.gets_rate());
    ++ran;
  }
  CHECK(ran > 0);
}

TEST_CASE("random tasks that take turns never use what a switch has evicted") {
  Tally switches;
  for (const std::uint64_t seed : case_seeds(kScenarioCases)) {
    INFO("CIMSIM_FIRST_SEED=" << seed);
    Dice dice(seed);
    Scenario scenario = random_scenario(dice, dice.between(2, 3));
    std::optional<List<PlannedTask>> tasks = planned_if_possible(scenario);
    if (!tasks) continue;
    crowd_frames(scenario, *tasks, dice);
    ChipContents contents(*tasks);
    SwitchWitness witness(*tasks);
    for (int pass = 0; pass < 2; ++pass) {
      TaskDispatcher dispatcher(scenario, *tasks, contents);
      witness.watch(dispatcher);
      Counters counters;
      REQUIRE_NOTHROW(counters = simulate(scenario.common.chip->arch(), witness,
                                          scenario_simulation_options(*tasks)));
      check_counts(*tasks, dispatcher.timeline(), counters);
      for (const PlannedTask& planned : *tasks)
        switches += counters.groups[to_index(planned.switch_group())];
    }
  }
  // The cases have met each kind of loss.
  CHECK(switches.traffic[Cause::write_spill] > Bytes(0));
  CHECK(switches.traffic[Cause::read_spill] >= switches.traffic[Cause::write_spill]);
  CHECK(switches.array_write_bytes > Bytes(0));
}

}  // namespace
}  // namespace cimsim
