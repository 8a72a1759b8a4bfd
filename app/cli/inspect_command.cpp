#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "app/report/input_tables.h"
#include "arch/cost/provenance.h"

namespace cimsim {
namespace {

void inspect_workload(const Arguments& arguments) {
  const RunInputs inputs = load_inputs(read_run_options(arguments));
  Output output(arguments, {"summary", "ops"}, inputs.files);
  tell("note", inputs.graph->notes);
  output.deliver(workload_tables(inputs));
}

void inspect_chip(const Arguments& arguments) {
  for (const std::string name :
       {"--batch", "--param", "--input", "--keep-layout-ops", "--weight-group", "--kv-bits",
        "--routing-skew", "--routing-seed", "--routing-trace", "--outputs", "--value", "--op-as"}) {
    if (arguments.has(name)) throw InputError(name + " applies to a network; add --workload");
  }
  RunInputs inputs{read_run_options(arguments)};
  inputs.read_chip();
  Output output(arguments, {"summary", "energy", "area"}, inputs.files);
  tell("warning", chip_warnings(*inputs.chip));
  if (output.has_folder()) add_arch_file(output, inputs.chip->arch());
  output.deliver(chip_tables(inputs));
}

int inspect(const Arguments& arguments) {
  (arguments.has("--workload") ? inspect_workload : inspect_chip)(arguments);
  return 0;
}

}  // namespace

Subcommand inspect_command() {
  std::vector<Option> options = options_of({Step::workload, Step::hardware}) +
                                output_options({"summary", "ops", "energy", "area"});
  std::ranges::find(options, "--table", &Option::name)->help =
      "Which table: summary (the default); a network's ops; a chip's energy or area";
  return {"inspect", "Show a network's figures or, without --workload, the chip's",
          "cimsim inspect --workload resnet50 --table ops", options, inspect};
}

}  // namespace cimsim
