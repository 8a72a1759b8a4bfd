#include <iostream>

#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "common/bundled.h"

namespace cimsim {
namespace {

int import_model(const Arguments& arguments) {
  const auto model = locate_file(Bundle::kWorkloads, arguments.at("MODEL").text());
  const auto target = arguments.find("--output");
  const WorkloadOptions options = read_run_options(arguments).reading;
  const Graph graph = read_workload(model, options);
  InputFiles inputs;
  inputs.add(model);
  for (const std::string& side_file : graph.side_files) inputs.add(side_file);
  if (target) inputs.protect_from(output_path(*target), "--output");
  tell("note", graph.notes);
  if (target) {
    write_file(output_path(*target), workload_yaml(graph, model, options));
  } else {
    std::cout << workload_yaml(graph, model, options);
  }
  return 0;
}

}  // namespace

Subcommand import_command() {
  std::vector<Option> options = {
      {"MODEL", "MODEL",
       "A .yaml, .onnx, .tflite, config.json or layer .csv file, or a bundled name",
       Names::workload},
      {"--output", "FILE", "Where to write the YAML; - or by default, standard output", Names::file,
       false, "-o"}};
  options = options + options_of({Step::workload});
  std::erase_if(options, [](const Option& option) { return option.name == "--workload"; });
  return {"import", "Write any workload as editable YAML", "cimsim import model.onnx -o model.yaml",
          options, import_model};
}

}  // namespace cimsim
