#include "app/cli/run_arguments.h"

#include <algorithm>

#include "arch/file/hardware_file.h"
#include "mapper/mapping_file/writer.h"

namespace cimsim {

std::vector<Option> options_of(std::initializer_list<Step> steps) {
  std::vector<Option> options;
  for (const RunOption& option : run_option_table()) {
    if (std::ranges::find(steps, option.step) == steps.end()) continue;
    options.push_back({"--" + std::string(option.name), std::string(option.value_name),
                       std::string(option.help), option.takes, option.repeatable});
  }
  return options;
}

std::vector<Option> run_options() {
  return options_of({Step::workload, Step::hardware, Step::mapping, Step::report});
}

std::vector<Option> trace_options() {
  return {{"--dram-trace", "FILE", "Write every DDR transfer, as CSV", Names::file},
          {"--timeline", "FILE", "Write a Chrome trace, for Perfetto", Names::file},
          {"--vcd", "FILE", "Write waveforms", Names::file}};
}

RunOptions read_run_options(const Arguments& arguments) {
  if (arguments.has("--mapping") && arguments.has("--fusion")) {
    throw InputError("--mapping and --fusion both choose the groups; keep one");
  }
  RunOptions options;
  for (const RunOption& option : run_option_table()) {
    for (const YamlNode& value : arguments.all("--" + std::string(option.name))) {
      option.apply(options, value);
    }
  }
  return options;
}

Traces open_traces(const Arguments& arguments, Output& output) {
  return {output.open(arguments.find("--dram-trace")), output.open(arguments.find("--timeline")),
          output.open(arguments.find("--vcd"))};
}

std::vector<std::string_view> run_table_names(std::initializer_list<std::string_view> more) {
  std::vector<std::string_view> names = {"summary", "groups", "ops", "energy", "area"};
  for (const std::string_view name : more) names.push_back(name);
  return names;
}

void add_replay_files(Output& output, const RunResult& result) {
  if (!output.has_folder()) return;
  output.add_file("arch.yaml", arch_to_yaml(result.inputs.chip->arch()));
  output.add_file("mapping.yaml", mapping_yaml(*result.network));
}

}  // namespace cimsim
