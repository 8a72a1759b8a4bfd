#include "tests/fuzz/targets.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/options/scenario/scenario_file.h"
#include "app/sweep/merge.h"
#include "arch/cost/chip.h"
#include "arch/file/hardware_file.h"
#include "arch/file/traces/request_trace.h"
#include "common/text_file.h"
#include "driver/scenario/arrivals.h"
#include "driver/scenario/chip_parts.h"
#include "mapper/import/layer_table.h"
#include "mapper/import/onnx/onnx.h"
#include "mapper/import/tflite/tflite.h"
#include "mapper/import/yaml/expression.h"
#include "mapper/mapping_file/reader.h"
#include "sim/accuracy/data/array_file.h"
#include "tests/support/scratch.h"

namespace cimsim {
namespace {

const ScratchFolder& scratch() {
  static const ScratchFolder folder;
  return folder;
}

/// What cimsim wrote itself, it must not refuse.
template <class Read>
auto read_back(const std::string& text, Read read) {
  try {
    return read(text);
  } catch (const InputError& error) {
    throw InternalError(fmt::format("{} does not read back: {}", text, error.what()));
  }
}

// That of a rate, such as 2 GB/s, does not count: read as a path, it could only lead inwards.
bool has_slash(const YamlNode& node) {
  if (node.is_scalar()) {
    constexpr std::string_view kRateUnit = "B/s";
    std::string_view text = node.text();
    if (text.ends_with(kRateUnit)) text.remove_suffix(kRateUnit.size());
    return text.find('/') != std::string_view::npos;
  }
  if (node.is_list()) return std::ranges::any_of(node.items(), has_slash);
  return node.is_map() && std::ranges::any_of(node.entries(), [](const auto& entry) {
           return has_slash(entry.second);
         });
}

/// Without a slash, no path or glob in the file can leave the scratch folder.
std::filesystem::path confined_file(std::string_view bytes) {
  if (has_slash(YamlNode::parse(bytes, "input.yaml"))) throw InputError("a path is not followed");
  return scratch().write("input.yaml", bytes);
}

void check_graph(const Graph& graph) {
  const Graph again = read_back(workload_yaml(graph), [](const std::string& text) {
    return parse_workload_yaml(text, "written.yaml");
  });
  const auto same = [&](const Operator& a, const Operator& b) {
    const Tensor& result = graph.tensor(a.output);
    return a.type == b.type && a.access == b.access && macs(a) == macs(b) &&
           result.shape == again.tensor(b.output).shape &&
           result.bits == again.tensor(b.output).bits;
  };
  ensure(std::ranges::equal(graph.ops, again.ops, same), "operators read back changed");
  ensure(weight_elements(graph) == weight_elements(again), "weights read back changed");
  ensure(graph.batch == again.batch, "the batch reads back changed");
}

/// The input's length chooses the options, so that any file can be a seed.
WorkloadOptions options_for(std::string_view bytes) {
  WorkloadOptions options{.keep_layout_ops = bytes.size() % 8 == 1};
  if (bytes.size() % 8 == 0) options.batch = 3;
  return options;
}

void fuzz_workload(std::string_view bytes) {
  check_graph(parse_workload_yaml(bytes, "input.yaml", options_for(bytes)));
}

void fuzz_onnx(std::string_view bytes) {
  check_graph(
      import_onnx(onnx_import::parse_model(bytes, scratch().path()), "input", options_for(bytes)));
}

void fuzz_tflite(std::string_view bytes) {
  check_graph(import_onnx(tflite::parse_model(bytes), "input", options_for(bytes)));
}

void fuzz_chip(std::string_view bytes) {
  const Chip chip(load_arch(confined_file(bytes)));
  const std::string text = arch_to_yaml(chip.arch());
  const Arch again = read_back(text, [](const std::string& yaml) { return parse_arch(yaml); });
  ensure(arch_to_yaml(again) == text, "the resolved chip reads back changed");
}

constexpr std::string_view kMappedNetwork = R"(
inputs: [{name: x, shape: [1, 8, 28, 28]}]
ops:
  - {name: c1, type: conv, out_channels: 8, kernel: 3, pad: 1}
  - {name: b1, type: batchnorm}
  - {name: c2, type: conv, input: x, out_channels: 8, kernel: 1}
  - {name: sum, type: add, inputs: [b1, c2]}
  - {name: act, type: relu}
  - {name: p, type: maxpool, kernel: 2, stride: 2}
  - {name: j, type: concat, inputs: [p, p], axis: 1}
  - {name: t, type: transpose, perm: [0, 3, 2, 1]}
  - {name: f, type: flatten}
  - {name: fc, type: linear, out_features: 10}
  - {name: s, type: softmax}
)";

void fuzz_mapping(std::string_view bytes) {
  static const Graph graph = read_back(std::string(kMappedNetwork), [](const std::string& text) {
    return parse_workload_yaml(text, "network.yaml");
  });
  static const Storage storage(graph, 32);
  static const Dataflow flow(storage);
  static const Chip chip(parse_arch("version: 1"));
  const YamlNode document = YamlNode::parse(bytes, "input.yaml");
  const SearchSpace space = read_mapping(document, flow, chip, with_mapping({}, document));
  ensure(space.order.count() == graph.op_count(), "an operator is missing or repeated");
  for (const Operator& op : graph.ops) {
    const auto position = std::ranges::find(space.order, graph.tensor(op.output).producer);
    ensure(position != space.order.end(), "an operator is missing");
    for (const TensorId input : op.inputs) {
      const OpId producer = graph.tensor(input).producer;
      ensure(producer == kNone || std::ranges::find(space.order, producer) < position,
             "an operator runs before its input is made");
    }
  }
}

void fuzz_sweep(std::string_view bytes) {
  SweepSpec spec = read_sweep_file(confined_file(bytes));
  // Checking each of ten million values is no hang.
  spec.sample = std::min<Count>(spec.sample.value_or(2), 8);
  const Space space(spec);
  const SweepLayout layout(space);
  const Questions questions(spec, layout);
  ensure(space.size() == 1 || space.coordinates(0) != space.coordinates(space.size() - 1),
         "a sample repeats a point");
  space.options(space.coordinates(space.size() - 1));
}

/// Each task gets a tiny network in place of its own, which has a target of its own.
void fuzz_scenario(std::string_view bytes) {
  static const RunInputs blank = blank_inputs();
  Scenario scenario = read_scenario({.scenario = confined_file(bytes).string()});
  scenario.read_chip();
  for (Task& task : scenario.tasks) task.inputs.graph = blank.graph;
  ensure(arrival_time(scenario) > Seconds(0), "no frame arrives");
  std::map<int, Bytes> srams;
  try {
    for (const ChipPart& part : divide_chip(scenario))
      srams[part.team] = chip_of(part, *scenario.common.chip).arch().sram.size;
  } catch (const UnmappableError& error) {
    throw InputError(error.what());
  }
  Bytes all;
  for (const auto& [team, size] : srams) all += size;
  ensure(all <= scenario.common.chip->arch().sram.size, "the tasks have more SRAM than the chip");
}

/// The value is offered to every setting, and is bad input if none takes it.
void fuzz_units(std::string_view bytes) {
  static const std::vector<SettingInfo> settings = hardware_settings();
  bool taken = false;
  for (const SettingInfo& setting : settings) {
    const auto read = [&setting](const std::string& text) {
      return check_setting(setting.key, text, "--set");
    };
    SettingValue value;
    try {
      value = read(std::string(bytes));
    } catch (const InputError&) {
      continue;
    }
    taken = true;
    const SettingValue again = read_back(value.text, read);
    ensure(again.number == value.number && again.text == value.text,
           "a setting reads back changed");
  }
  if (!taken) throw InputError("no setting takes this value");
}

void fuzz_expression(std::string_view bytes) {
  static const Params params{{{"i", 0}, {"n", 7}, {"low", -5}, {"huge", Count{1} << 62}}};
  const auto evaluate = [](std::string text) {
    return evaluate_integer(YamlNode::scalar(std::move(text), "input", "key"), params);
  };
  const Count value = evaluate(std::string(bytes));
  ensure(evaluate(fmt::format("({0}) // n * n + ({0}) % n", bytes)) == value,
         "a quotient and its remainder do not give the dividend");
}

void fuzz_trace(std::string_view bytes) {
  static const Arch arch = parse_arch("version: 1");
  const std::string text = decode_text(bytes, "input");
  const Arrivals arrivals = text.starts_with("# timed") ? Arrivals::timed : Arrivals::at_once;
  for (const DdrAccess& access : read_any_trace(text, "input", arch.ddr, arrivals).accesses) {
    const StridedRuns& runs = access.runs;
    const Count end = runs.address + (runs.runs - 1) * runs.stride + runs.run.value();
    ensure(runs.address >= 0 && end <= arch.ddr.capacity().value(), "a transfer leaves the DDR");
    ensure(access.arrival >= Seconds(0) && access.arrival <= kLatestArrival,
           "a time is out of range");
  }
}

void fuzz_table(std::string_view bytes) {
  const CsvReader rows(decode_text(bytes, "input.csv"), "input.csv");
  check_graph(read_layer_table(rows, "input.csv", "input", options_for(bytes)));
}

void fuzz_csv(std::string_view bytes) {
  try {
    fuzz_trace(bytes);
  } catch (const InputError&) {
    fuzz_table(bytes);
  }
}

void fuzz_array(std::string_view bytes) {
  for (const ArrayPlace& place : arrays_at(scratch().write("input", bytes))) {
    ArrayReader reader(place);
    for (Count sample = 0; sample < reader.header().shape[0]; ++sample) {
      std::vector<double> values;
      reader.read_sample(values);
      ensure(std::ssize(values) == reader.header().sample_elements(), "a sample is not whole");
    }
  }
}

}  // namespace

bool FuzzTarget::accepts(std::string_view bytes) const {
  try {
    read(bytes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> targets{
      {"workload", fuzz_workload},     {"array", fuzz_array},    {"chip", fuzz_chip},
      {"mapping", fuzz_mapping},       {"sweep", fuzz_sweep},    {"units", fuzz_units},
      {"expression", fuzz_expression}, {"onnx", fuzz_onnx},      {"csv", fuzz_csv},
      {"tflite", fuzz_tflite},         {"neurosim", fuzz_table}, {"trace", fuzz_trace},
      {"scenario", fuzz_scenario}};
  return targets;
}

}  // namespace cimsim
