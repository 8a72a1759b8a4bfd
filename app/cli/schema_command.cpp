#include <array>
#include <iostream>

#include "app/cli/commands.h"
#include "app/options/scenario/scenario_keys.h"
#include "app/sweep/sweep_keys.h"
#include "arch/file/hardware_schema.h"
#include "mapper/import/yaml/keys.h"
#include "mapper/mapping_file/keys.h"

namespace cimsim {
namespace {

std::vector<std::string_view> kinds() {
  return {"workload", "hardware", "mapping", "sweep", "scenario"};
}

int print_schema(const Arguments& arguments) {
  constexpr std::array kSchemas{workload_schema, hardware_schema, mapping_schema, sweep_schema,
                                scenario_schema};
  std::cout << kSchemas.at(arguments.at("KIND").choice(kinds()))();
  return 0;
}

}  // namespace

Subcommand schema_command() {
  return {
      "schema",
      "Print the JSON Schema of a kind of YAML file, for editors",
      "cimsim schema workload > workload.schema.json",
      {{"KIND", "KIND", "workload, hardware, mapping, sweep or scenario", Schema::choice(kinds())}},
      print_schema};
}

}  // namespace cimsim
