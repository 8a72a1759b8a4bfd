#include "driver/inputs.h"

#include "arch/file/hardware_file.h"
#include "common/bundled.h"
#include "common/yaml.h"
#include "driver/digest.h"

namespace cimsim {

std::shared_ptr<const Graph> load_graph(const RunOptions& options) {
  if (options.workload.empty()) {
    throw InputError(
        "--workload is missing; name a file or one from cimsim list, such as resnet50");
  }
  const auto path = locate_file(Bundle::kWorkloads, options.workload, "--workload");
  return std::make_shared<const Graph>(read_workload(path, options.reading));
}

std::shared_ptr<const Chip> load_chip(const RunOptions& options) {
  return std::make_shared<const Chip>(load_arch(options.arch, options.settings));
}

RunInputs load_inputs(const RunOptions& options) {
  if (options.planning.mapping) YamlNode::read_file(*options.planning.mapping);  // to fail early
  auto chip = load_chip(options);
  return {options, load_graph(options), std::move(chip)};
}

RunInputs blank_inputs() {
  const auto graph = std::make_shared<const Graph>(
      parse_workload_yaml("inputs: [{name: x, shape: [1]}]\nops: [{type: relu}]", "blank"));
  return {{}, graph, std::make_shared<const Chip>(parse_arch("version: 1"))};
}

std::string run_id(const RunInputs& inputs) {
  const RunOptions& options = inputs.options;
  const PlanOptions& plan = options.planning;
  Digest digest;
  digest << cimsim_version()
         << (inputs.chip ? arch_to_yaml(inputs.chip->arch())
                         : options.arch + overrides_text(options))
         << (inputs.graph ? graph_digest(*inputs.graph)
                          : options.workload + overrides_text(options))
         << plan.fusion << plan.chosen_tiling() << plan.keeps_on_chip() << plan.objective
         << plan.sram_share << plan.prefetch
         << (plan.mapping ? yaml_digest(YamlNode::read_file(*plan.mapping)) : "")
         << options.inferences << options.fps << options.label;
  // A mapping file has its own default for this option.
  if (plan.mapping && plan.keep_on_chip) digest << "keep-on-chip";
  // The letter keeps spreadsheets from reading 1234e567... as a number.
  return "r" + digest.text();
}

std::string op_names(const Graph& graph, const std::vector<OpId>& ops) {
  std::string names;
  for (const OpId op : ops) names += (names.empty() ? "" : ";") + graph.op(op).name;
  return names;
}

std::string_view cimsim_version() { return CIMSIM_VERSION; }

}  // namespace cimsim
