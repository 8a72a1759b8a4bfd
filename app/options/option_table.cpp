#include "app/options/option_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/options/accuracy_options.h"
#include "arch/file/amount.h"
#include "common/text.h"
#include "mapper/import/routing_trace.h"
#include "mapper/rewrite/overrides.h"

namespace cimsim {
namespace {

constexpr double kMostFps = 1e12;
constexpr double kLargestValue = 1e300;
constexpr double kMostSkew = 4;
constexpr std::array<std::string_view, 4> kCommandNames{"run", "generate", "accuracy", "scenario"};

template <std::size_t kCount>
Schema choice_of(const std::array<std::string_view, kCount>& names) {
  return Schema::choice({names.begin(), names.end()});
}

template <class Choice, std::size_t kCount>
Choice choose(const YamlNode& value, const std::array<std::string_view, kCount>& names) {
  return static_cast<Choice>(value.choice({names.begin(), names.end()}));
}

std::pair<std::string, std::string> assignment(const YamlNode& value, std::string_view example) {
  const std::string& text = value.text();
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos || equals == 0) {
    value.fail(fmt::format("must have the form {}, not {}", example, excerpt(text)));
  }
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

void add_setting(RunOptions& options, const YamlNode& value) {
  const auto [key, setting] = assignment(value, "sram.size=512KiB");
  options.settings.push_back(key + "=" + setting);
}

void add_parameter(RunOptions& options, const YamlNode& value) {
  const auto [name, text] = assignment(value, "seq=128");
  const auto number = parse_integer(text);
  if (!number) value.fail(fmt::format("{} must be a whole number, not {}", name, excerpt(text)));
  if (!options.reading.params.emplace(name, *number).second) {
    value.fail(fmt::format("gives {} twice; keep one", excerpt(name)));
  }
}

void add_input_shape(RunOptions& options, const YamlNode& value) {
  const auto [name, text] = assignment(value, "image=1x3x224x224");
  Shape shape;
  for (const std::string& part : split(lower_case(text), 'x')) {
    const auto extent = parse_integer(part);
    if (!extent || *extent < 1 || shape.rank() == kMaxRank) {
      value.fail(fmt::format("needs up to {} positive sizes, such as 1x3x224x224, not {}", kMaxRank,
                             excerpt(text)));
    }
    shape.push_back(*extent);
  }
  if (!options.reading.input_shapes.emplace(name, shape).second) {
    value.fail(fmt::format("gives {} twice; keep one", excerpt(name)));
  }
}

void read_outputs(RunOptions& options, const YamlNode& value) {
  options.reading.outputs = split(value.text(), ',');
  for (std::string& name : options.reading.outputs) name = std::string(trim(name));
  if (std::ranges::count(options.reading.outputs, "") > 0 || options.reading.outputs.empty())
    value.fail("must be names with commas between them, not " + excerpt(value.text()));
}

void add_fixed_value(RunOptions& options, const YamlNode& value) {
  const auto [name, text] = assignment(value, "sr=16000");
  const std::string word = lower_case(text);
  const std::optional<double> number =
      word == "true" || word == "false" ? std::optional<double>(word == "true") : parse_real(text);
  if (!number) value.fail(fmt::format("{} must be a number, not {}", name, excerpt(text)));
  if (!options.reading.fixed_inputs.emplace(name, *number).second)
    value.fail(fmt::format("gives {} twice; keep one", excerpt(name)));
}

void add_known_type(RunOptions& options, const YamlNode& value) {
  const auto [type, known] = assignment(value, "MyGelu=Gelu");
  if (!options.reading.known_types.emplace(type, known).second)
    value.fail(fmt::format("gives {} twice; keep one", excerpt(type)));
}

void read_replicas(RunOptions& options, const YamlNode& value) {
  const bool best = lower_case(trim(value.text())) == "auto";
  if (!best && parse_integer(trim(value.text())).value_or(0) < 1) {
    value.fail(
        fmt::format("must be auto or a whole number above 0, not {}", excerpt(value.text())));
  }
  options.planning.replicas = best ? kBestReplicas : value.positive_integer();
}

void read_deadline(RunOptions& options, const YamlNode& value) {
  options.deadline = Seconds(read_amount(value, Dimension::time));
  if (options.deadline <= Seconds(0)) value.fail("must be above 0, not " + excerpt(value.text()));
}

void read_skew(RunOptions& options, const YamlNode& value) {
  if (value.real() < 0 || value.real() > kMostSkew)
    value.fail(fmt::format("must be from 0 to {}, not {}", kMostSkew, value.text()));
  options.reading.model.routing.skew = value.real();
}

double positive_up_to(const YamlNode& value, double most) {
  if (value.real() <= 0 || value.real() > most) {
    value.fail(fmt::format("must be above 0 and at most {}, not {}", most, value.text()));
  }
  return value.real();
}

std::vector<RunOption> own_option_table() {
  using O = RunOptions&;
  using V = const YamlNode&;
  const Schema count = Schema::whole(1);
  const Schema flag = Schema::flag();
  return {
      {"workload", "W",
       "A .yaml, .onnx, .tflite, config.json or layer .csv file, or a bundled name", Step::workload,
       Names::workload, [](O o, V v) { o.workload = v.text(); }},
      {"batch", "N", "Samples in a batch", Step::workload, count,
       [](O o, V v) { o.reading.batch = v.positive_integer(); }},
      {"param", "NAME=VALUE", "A YAML parameter or ONNX symbolic dimension", Step::workload,
       Schema::whole(), add_parameter, true},
      {"input", "NAME=SHAPE", "An input's shape, such as x=1x3x224x224", Step::workload,
       Schema::text(), add_input_shape, true},
      {"outputs", "A,B", "End the network at these tensors or nodes", Step::workload,
       Schema::text(), read_outputs},
      {"value", "NAME=NUMBER", "Fix a scalar input, such as the one that an If tests",
       Step::workload, Schema::real(-kLargestValue, kLargestValue), add_fixed_value, true},
      {"op-as", "TYPE=KNOWN", "Read a custom operator as a known ONNX one", Step::workload,
       Schema::text(), add_known_type, true},
      {"activation-bits", "N", "Default: the workload's, else 8", Step::workload, count,
       [](O o, V v) { o.reading.activation_bits = v.positive_integer(); }},
      {"weight-bits", "N", "Default: the workload's, else 8", Step::workload, count,
       [](O o, V v) { o.reading.weight_bits = v.positive_integer(); }},
      {"weight-group", "N",
       "Weights of a linear layer that share a 16-bit scale; default: the workload's",
       Step::workload, count,
       [](O o, V v) { o.reading.model.weight_group = v.positive_integer(); }},
      {"kv-bits", "N", "The width of a cache's elements; default: the workload's", Step::workload,
       count, [](O o, V v) { o.reading.model.state_bits = v.positive_integer(); }},
      {"conv", "METHOD", "direct (the default), winograd, winograd4, fft, or auto for each layer",
       Step::workload, choice_of(kConvMethodNames),
       [](O o, V v) { o.reading.rewrites.conv = choose<ConvMethod>(v, kConvMethodNames); }},
      {"override", "GLOB:KEY=VALUE", "Set bits, weight_bits, sparsity or method on some operators",
       Step::workload, Schema::text(),
       [](O o, V v) { o.reading.rewrites.overrides.push_back(read_override(v)); }, true},
      {"routing-skew", "S", "Expert i is chosen in proportion to 1 / (i + 1)^S; default 0",
       Step::workload, Schema::real(0, kMostSkew), read_skew},
      {"routing-seed", "N", "Of the choice of experts; default 1", Step::workload, Schema::whole(),
       [](O o, V v) { o.reading.model.routing.seed = v.integer(); }},
      {"routing-trace", "FILE", "A CSV file of layer, token and expert, in place of those two",
       Step::workload, Names::file,
       [](O o, V v) {
         o.reading.model.routing.trace =
             std::make_shared<const RoutingTrace>(read_routing_trace(v.text()));
       }},
      {"keep-layout-ops", "", "Charge an imported model's transposes as written", Step::workload,
       flag, [](O o, V v) { o.reading.keep_layout_ops = v.boolean(); }},
      {"arch", "A", "A hardware file or a bundled name; default edge", Step::hardware, Names::chip,
       [](O o, V v) { o.arch = v.text(); }},
      {"set", "KEY=VALUE", "Override a hardware setting, such as sram.size=512KiB", Step::hardware,
       Names::setting, add_setting, true},
      {"fusion", "MODE", "none, pairs, pattern, naive or auto (the default)", Step::mapping,
       choice_of(kFusionNames),
       [](O o, V v) { o.planning.fusion = choose<Fusion>(v, kFusionNames); }},
      {"tiling", "RULE", "fit or io-only; default: the fusion mode's", Step::mapping,
       choice_of(kTilingNames),
       [](O o, V v) { o.planning.tiling = choose<Tiling>(v, kTilingNames); }},
      {"keep-on-chip", "yes|no", "Let results wait in the SRAM; default: the fusion mode's",
       Step::mapping, flag, [](O o, V v) { o.planning.keep_on_chip = v.boolean(); }},
      {"objective", "GOAL",
       "What to optimise: edp (the default), energy, latency, ddr or throughput", Step::mapping,
       choice_of(kObjectiveNames),
       [](O o, V v) { o.planning.objective = choose<Objective>(v, kObjectiveNames); }},
      {"deadline", "TIME", "Take the best plan that runs a batch in this time, such as 5ms",
       Step::mapping, Schema::string(), read_deadline},
      {"sram-share", "F", "The share of the SRAM that a fitting plan may use; default 1",
       Step::mapping, Schema::real(0, 1),
       [](O o, V v) { o.planning.sram_share = positive_up_to(v, 1); }},
      {"prefetch", "yes|no", "Write the next group's weights early; default yes", Step::mapping,
       flag, [](O o, V v) { o.planning.prefetch = v.boolean(); }},
      {"warm", "yes|no",
       "Keep weights and state on chip between inferences; default: only for throughput",
       Step::mapping, flag, [](O o, V v) { o.planning.warm = v.boolean(); }},
      {"replicas", "N|auto",
       "Copies of the network on separate cores; default 1, or auto for throughput", Step::mapping,
       Schema::any_of({count, Schema::choice({"auto"})}), read_replicas},
      {"mapping", "FILE", "Run a saved or edited plan", Step::mapping, Names::file,
       [](O o, V v) { o.planning.mapping = v.text(); }},
      {"inferences", "N", "Also simulate a stream of N batches, for the steady rate; default 1",
       Step::mapping, count, [](O o, V v) { o.inferences = v.positive_integer(); }},
      {"max-commands", "N", "The longest program to simulate; default a billion commands",
       Step::mapping, count, [](O o, V v) { o.max_commands = v.positive_integer(); }},
      {"fps", "F", "Samples a second, for required bandwidth and power; default 30", Step::report,
       Schema::real(0, kMostFps), [](O o, V v) { o.fps = positive_up_to(v, kMostFps); }},
      {"label", "TEXT", "Free text for the label column", Step::report, Schema::text(),
       [](O o, V v) { o.label = v.text(); }},
      {"prompt", "N", "Tokens in the prompt", Step::generation, count,
       [](O o, V v) { o.generation.prompt = v.positive_integer(); }},
      {"tokens", "N", "Tokens to decode after it", Step::generation, count,
       [](O o, V v) { o.generation.tokens = v.positive_integer(); }},
      {"chunk", "N", "The most tokens of the prompt in one step; default 2048", Step::generation,
       count, [](O o, V v) { o.generation.chunk = v.positive_integer(); }},
      {"exact", "", "Simulate every step and every layer", Step::generation, flag,
       [](O o, V v) { o.generation.exact = v.boolean(); }},
      {"command", "NAME", "What each point does: run (the default), generate, accuracy or scenario",
       Step::sweep, choice_of(kCommandNames),
       [](O o, V v) { o.command = choose<RunCommand>(v, kCommandNames); }},
      {"scenario", "FILE", "The scenario that each point runs, or a bundled name", Step::scenario,
       Names::file, [](O o, V v) { o.scenario = v.text(); }},
      {"task", "NAME.KEY=VALUE", "Override a key of one task, such as detect.fps=60",
       Step::scenario, Schema::text(), [](O o, V v) { o.task_settings.push_back(v.text()); }, true},
  };
}

}  // namespace

const std::vector<RunOption>& run_option_table() {
  static const std::vector<RunOption> table = [] {
    std::vector<RunOption> all = own_option_table();
    std::ranges::move(accuracy_option_table(), std::back_inserter(all));
    return all;
  }();
  return table;
}

}  // namespace cimsim
