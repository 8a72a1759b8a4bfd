#include <fmt/core.h>

#include "arch/file/hardware_file.h"
#include "mapper/import/workload.h"
#include "mapper/search/objective_search.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace cimsim {
namespace {

struct Searched {
  double product = 0;
  Count priced = 0;
  Plan plan;
  bool had_second_thread = false;
};

Searched search(const std::string& workload, Breadth breadth, bool second_thread = false,
                const std::string& arch = "edge", Objective objective = Objective::edp) {
  const Graph graph = read_workload(source_path("workloads/" + workload + ".yaml"));
  const Chip chip(load_arch(arch));
  const Storage storage(graph, chip.parameter_bits());
  const Dataflow flow(storage);
  SearchSpace space = fusion_space(flow, chip, {.second_thread = second_thread});
  space.breadth = breadth;
  SearchMemory memory(chip);
  const EstimatedPlan found = best_groups(flow, memory, space, {objective});
  return {found.energy.value() * found.time, memory.schedules_priced(), found.plan,
          memory.had_second_thread()};
}

TEST_CASE("a network of few units is searched whole, unless its results are large") {
  // Each ReLU joins the unit of its conv, so a chain computes 2 x 16 x side x side elements a unit.
  const auto [units, side, expected] =
      GENERATE(table<int, int, Breadth>({{7, 66, Breadth::whole},
                                         {7, 67, Breadth::narrow},
                                         {8, 4, Breadth::narrow},
                                         {4, 512, Breadth::narrow},
                                         {3, 512, Breadth::whole}}));
  std::string text = fmt::format("inputs: [{{name: x, shape: [1, 16, {0}, {0}]}}]\nops:\n", side);
  for (int unit = 0; unit < units; ++unit) {
    text += fmt::format(
        "- {{name: c{0}, type: conv, out_channels: 16, kernel: 1}}\n"
        "- {{name: r{0}, type: relu}}\n",
        unit);
  }
  const Graph graph = parse_workload_yaml(text, "chain.yaml");
  const Storage storage(graph, Chip(load_arch("edge")).parameter_bits());
  const Dataflow flow(storage);
  INFO(units << " units of side " << side);
  CHECK(breadth_for(flow, mapping_order(flow)) == expected);
}

// The counts guard the speed. They are a quarter above what the search takes.
TEST_CASE("a narrow search prices few schedules, and comes within 1% of the whole one") {
  const auto [workload, most] = GENERATE(table<std::string, Count>(
      {{"resnet18", 13'100}, {"resnet50", 12'200}, {"mobilenet_v2", 39'700}}));
  INFO(workload);
  const Searched narrow = search(workload, Breadth::narrow);
  CHECK(narrow.priced <= most);
  CHECK(narrow.product <= 1.01 * search(workload, Breadth::whole).product);
}

TEST_CASE("a second thread changes neither the plan nor what the search learns") {
  const auto [workload, arch, objective] = GENERATE(table<std::string, std::string, Objective>(
      {{"googlenet", "edge", Objective::edp}, {"yolov8n", "edge", Objective::latency}}));
  INFO(workload);
  const Searched alone = search(workload, Breadth::narrow, false, arch, objective);
  const Searched helped = search(workload, Breadth::narrow, true, arch, objective);
  REQUIRE(helped.had_second_thread);
  CHECK(helped.plan == alone.plan);
  CHECK(helped.product == alone.product);
  CHECK(helped.priced == alone.priced);
}

}  // namespace
}  // namespace cimsim
