#include "driver/inputs.h"

#include "arch/file/hardware_file.h"
#include "arch/spec/ddr_access.h"
#include "common/bundled.h"
#include "driver/accuracy/subject.h"
#include "driver/digest.h"

namespace cimsim {

namespace {

void add_texts(const YamlNode& node, std::set<std::string>& texts) {
  if (node.is_scalar()) texts.insert(node.text());
  for (const YamlNode& item : node.is_list() ? node.items() : std::vector<YamlNode>{})
    add_texts(item, texts);
  for (const auto& [key, value] : node.is_map() ? node.entries() : YamlNode::Entries{}) {
    if (key == "groups" || key == "ops") add_texts(value, texts);
  }
}

// One step's graph does not show all that the others depend on.
void add_generation(Digest& digest, const RunInputs& inputs) {
  const GenerationOptions& generation = inputs.options.generation;
  const Routing& routing = inputs.options.reading.model.routing;
  digest << "generate" << generation.prompt.value_or(0) << generation.tokens.value_or(0)
         << generation.chunk << generation.exact << (inputs.source ? inputs.source->hash : 0)
         << routing.skew << routing.seed;
  for (const auto& [name, value] : inputs.options.reading.params) digest << name << value;
  if (!routing.trace) return;
  for (const auto& [place, experts] : routing.trace->chosen) {
    for (const Count expert : experts) digest << place.first << place.second << expert;
  }
}

void add_accuracy(Digest& digest, const RunInputs& inputs) {
  const auto& [data, labels, calibration, samples, calibration_samples, seeds, first_seed,
               scales_columns, age, ideal, diagnosed_samples, allowed_loss] =
      inputs.options.accuracy;
  digest << "accuracy" << seeds << first_seed << scales_columns << age.value() << ideal.to_ulong()
         << diagnosed_samples << allowed_loss.value_or(-1) << labels.has_value();
  if (inputs.subject) {
    digest << inputs.subject->digest();
  } else {
    digest << data.value_or("") << labels.value_or("") << calibration.value_or("")
           << samples.value_or(0) << calibration_samples.value_or(0);
  }
}

}  // namespace

void RunInputs::read_graph() {
  if (options.workload.empty()) {
    throw InputError(
        "--workload is missing; name a file or one from cimsim list, such as resnet50");
  }
  const auto path = locate_file(Bundle::kWorkloads, options.workload, "--workload");
  files.add(path);
  WorkloadOptions reading = options.reading;
  if (const YamlNode* document = mapping_document()) add_texts(*document, reading.named_operators);
  if (options.command == RunCommand::generate) {
    source = std::make_shared<const WorkloadSource>(open_workload(path));
    reading.step = {.past = 1};
  }
  graph =
      std::make_shared<const Graph>(source ? source->build(reading) : read_workload(path, reading));
  for (const std::string& side_file : graph->side_files) files.add(side_file);
  if (options.command != RunCommand::accuracy) return;
  subject = std::make_shared<const AccuracySubject>(path, graph, options);
  for (const std::filesystem::path& data : subject->files()) files.add(data);
}

std::vector<std::string> RunInputs::notes() const {
  std::vector<std::string> all = graph ? graph->notes : std::vector<std::string>{};
  if (const auto trace = chip ? chip->arch().ddr.other_traffic.trace : nullptr)
    all.insert(all.end(), trace->notes.begin(), trace->notes.end());
  if (subject) all.insert(all.end(), subject->notes().begin(), subject->notes().end());
  return all;
}

void RunInputs::read_chip() {
  LoadedArch loaded = read_hardware_file(options.arch, options.settings);
  for (const std::filesystem::path& path : loaded.files) files.add(path);
  chip = std::make_shared<const Chip>(std::move(loaded.arch));
}

void RunInputs::read_mapping() {
  const std::optional<std::filesystem::path>& path = options.planning.mapping;
  if (!path || mapping_document() != nullptr) return;
  files.add(*path);
  mapping = {*path, YamlNode::read_file(*path)};
}

const YamlNode* RunInputs::mapping_document() const {
  return mapping && mapping->path == options.planning.mapping ? &mapping->document : nullptr;
}

RunInputs load_inputs(const RunOptions& options) {
  RunInputs inputs{options};
  // The graph comes last, because it can take seconds to read.
  inputs.read_mapping();
  inputs.read_chip();
  inputs.read_graph();
  return inputs;
}

RunInputs blank_inputs() {
  const auto graph = std::make_shared<const Graph>(
      parse_workload_yaml("inputs: [{name: x, shape: [1]}]\nops: [{type: relu}]", "blank"));
  return {{}, graph, std::make_shared<const Chip>(parse_arch("version: 1"))};
}

std::string run_id(const RunInputs& inputs) {
  const RunOptions& options = inputs.options;
  const PlanOptions& plan = options.planning;
  const YamlNode* mapping = inputs.mapping_document();
  Digest digest;
  digest << cimsim_version()
         << (inputs.chip ? arch_to_yaml(inputs.chip->arch())
                         : options.arch + overrides_text(options))
         << (inputs.graph ? graph_digest(*inputs.graph)
                          : options.workload + overrides_text(options))
         << plan.fusion << plan.chosen_tiling() << plan.keeps_on_chip() << plan.objective
         << plan.sram_share << plan.prefetch
         << (mapping != nullptr ? yaml_digest(*mapping) : plan.mapping.value_or("").string())
         << options.inferences << options.fps << options.label;
  // A mapping file has its own default for this option.
  if (plan.mapping && plan.keep_on_chip) digest << "keep-on-chip";
  if (plan.is_warm()) digest << "warm";
  if (plan.objective == Objective::throughput && plan.replicas == 1) digest << "one replica";
  if (plan.replicas.value_or(1) != 1) digest << "replicas" << *plan.replicas;
  if (options.deadline) digest << "deadline" << options.deadline->value();
  // Two branches of equal shapes, or a custom operator and a known one, give the same graph.
  for (const auto& [name, value] : options.reading.fixed_inputs) digest << name << value;
  for (const auto& [type, known] : options.reading.known_types) digest << type << known;
  if (options.command == RunCommand::generate) add_generation(digest, inputs);
  if (options.command == RunCommand::accuracy) add_accuracy(digest, inputs);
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
