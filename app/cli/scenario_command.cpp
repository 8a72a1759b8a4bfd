#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/options/scenario/scenario_file.h"
#include "app/report/progress.h"
#include "app/report/scenario/scenario_report.h"
#include "app/report/scenario/scenario_tables.h"
#include "app/report/scenario/scenario_warnings.h"
#include "arch/file/hardware_file.h"

namespace cimsim {
namespace {

std::vector<std::string_view> scenario_table_names() {
  return {"summary", "tasks", "frames", "timeline"};
}

ScenarioResult run_with_progress(const Scenario& scenario) {
  // It starts after the planning, which says nothing about how long the frames will take.
  std::optional<Progress> progress;
  return run_scenario(scenario, [&progress](std::string_view what, double done) {
    (progress ? *progress : progress.emplace()).show(what, done);
  });
}

// A sweep's best.yaml, for one, may hold another value of a key that the file sets.
void note_changes_to_given_chip(const Scenario& scenario, const RunOptions& options) {
  if (options.arch.empty() || scenario.common.options.settings == options.settings) return;
  const std::string used = arch_to_yaml(scenario.common.chip->arch());
  try {
    if (arch_to_yaml(load_arch(options.arch, options.settings)) == used) return;
  } catch (const InputError&) {
    return;  // it is no whole chip without them
  }
  tell("note", {"the scenario's set also changes the chip of --arch, so that it runs with " +
                overrides_text(scenario.common.options)});
}

int run_tasks(const Arguments& arguments) {
  RunOptions options = read_run_options(arguments);
  options.scenario = arguments.at("FILE").text();
  if (!arguments.has("--arch")) options.arch.clear();
  Scenario scenario = read_scenario(options);
  override_chip(scenario, options);
  scenario.read_chip();
  scenario.read_networks();
  const Chip& chip = *scenario.common.chip;
  Output output(arguments, scenario_table_names(), scenario.common.files);
  check_arch_file(output, chip.arch());
  note_changes_to_given_chip(scenario, options);
  tell("note", scenario.notes());
  const ScenarioResult result = run_with_progress(scenario);
  tell("warning", scenario_warnings(result));
  const std::vector<Table> tables = scenario_tables(result);
  if (output.has_folder()) {
    add_arch_file(output, chip.arch());
    output.add_file("report.html", scenario_page(tables, chip));
  }
  output.deliver(tables, scenario_headline(tables, chip));
  return 0;
}

}  // namespace

Subcommand scenario_command() {
  const std::vector<Option> file{
      {"FILE", "FILE", "A scenario file, or a bundled name", Names::file}};
  std::vector<Option> options = options_of({Step::hardware, Step::report, Step::scenario});
  std::erase_if(options, [](const Option& option) {
    return option.name == "--fps" || option.name == "--scenario";
  });
  std::ranges::find(options, "--arch", &Option::name)->help =
      "A hardware file or a bundled name, in place of the scenario's";
  return {"scenario", "Run several networks on one chip, each at its own rate",
          "cimsim scenario camera --set sram.size=1MiB --task detect.fps=60",
          file + options + output_options(scenario_table_names()), run_tasks};
}

}  // namespace cimsim
