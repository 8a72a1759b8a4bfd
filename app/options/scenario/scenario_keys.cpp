#include "app/options/scenario/scenario_keys.h"

#include <fmt/core.h>

#include "app/options/option_key.h"
#include "app/options/option_table.h"

namespace cimsim {
namespace {

bool is_of_run(const RunOption& option) {
  return option.step == Step::workload || option.step == Step::hardware ||
         option.step == Step::mapping || option.step == Step::report;
}

/// As a map, or as the command line has them.
Schema assignments(const Schema& value) {
  return Schema::any_of({Schema::map_of(value), Schema::matching("=").or_list()});
}

}  // namespace

const RunOption* option_of_run(std::string_view key) {
  for (const RunOption& option : run_option_table()) {
    if (is_of_run(option) && key_of_option(option.name) == key) return &option;
  }
  return nullptr;
}

std::string_view why_not_for_task(const RunOption& option) {
  if (option.step == Step::hardware) return "all tasks have one chip; put it above tasks";
  if (option.name == "replicas") return "list the task several times instead, each with cores";
  if (option.name == "inferences") return "fps and the scenario's duration say how many there are";
  return "";
}

std::vector<FileKey> scenario_file_keys() {
  return {version_key(kScenarioVersion),
          {"name", Schema::text(), "For reports; by default the file's"},
          {"arch", Schema::text(), "A hardware file or a bundled name; `edge` by default"},
          {"set", assignments(Schema::anything()), "Hardware settings, as with `--set`"},
          {"duration", Schema::string(),
           "For how long frames arrive, such as `200 ms`; by default until their pattern repeats"},
          {"tasks", Schema::list_of(Schema::defined_as("task")).at_least(1), "The networks", true}};
}

std::vector<FileKey> task_keys() {
  const Schema cores = Schema::any_of({Schema::whole(1), Schema::matching("%$")});
  const auto largest = static_cast<double>(kLargestPriority);
  std::vector<FileKey> keys{
      {"name", Schema::text(), "For reports and `--task`; by default that of its workload"},
      {"workload", Schema::text(), "A file or a bundled name", true},
      {"fps", Schema::real(), "Samples a second; 30 by default. A frame is one batch of them"},
      {"deadline", Schema::string(),
       "From a frame's arrival to its end; by default until the next frame. One that is stated "
       "also guides the mapper, as `--deadline` does"},
      {"priority", Schema::whole(-largest, largest), "The larger goes first; 0 by default"},
      {"cores", Schema::any_of({cores, Schema::matching("^none$"), Schema::map_of(cores)}),
       "Cores of its own: a number, a share such as `25%`, or a map with one of those for each "
       "kind. With `none`, the default, it takes turns"},
      {"sram", Schema::string(),
       "With `cores`, its part of the shared SRAM: a size, or a share such as `50%`. By default "
       "the SRAM is divided as the cores are"}};
  for (const RunOption& option : run_option_table()) {
    const std::string name = key_of_option(option.name);
    if (!is_of_run(option) || !why_not_for_task(option).empty() ||
        std::ranges::count(keys, name, &FileKey::name) > 0)
      continue;
    keys.push_back(
        {name, option.repeatable ? assignments(option.takes.schema) : option.takes.schema});
  }
  return keys;
}

std::string scenario_schema() {
  return Schema::map_with(scenario_file_keys())
      .document("cimsim scenario file", {{"task", Schema::map_with(task_keys())}});
}

}  // namespace cimsim
