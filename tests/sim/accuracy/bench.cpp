#include "tests/sim/accuracy/bench.h"

#include <fmt/core.h>
#include <hwy/targets.h>

#include "mapper/import/workload.h"
#include "sim/reference/interpreter.h"

namespace cimsim {
namespace {

std::vector<double> tabulated(const Tensor& tensor, const std::function<double(Count)>& value) {
  std::vector<double> values(to_index(elements(tensor.shape)));
  for (Count at = 0; at < std::ssize(values); ++at) values[to_index(at)] = value(at);
  return values;
}

ValueRange extremes(std::span<const double> values) {
  ValueRange range;
  for (const double value : values) range.add({value, value});
  return range;
}

}  // namespace

LayerBench::LayerBench(const std::string& yaml) : graph_(parse_workload_yaml(yaml, "bench.yaml")) {}

TensorId LayerBench::operand(int Contraction::* role) const {
  return graph_.op(0).inputs[to_index(*graph_.op(0).contraction.*role)];
}

void LayerBench::set_moving(const std::function<double(Count)>& value) {
  moving_ = tabulated(graph_.tensor(operand(&Contraction::moving)), value);
}

void LayerBench::set_held(const std::function<double(Count)>& value) {
  Tensor& tensor = graph_.tensors[to_index(operand(&Contraction::stationary))];
  tensor.values = held_ = tabulated(tensor, value);
}

Batch LayerBench::batch() const {
  return {.samples = 1, .inputs = {{operand(&Contraction::moving), moving_}}};
}

std::vector<double> LayerBench::on_chip(const Arithmetic& arithmetic, LayerTally* tally,
                                        Count seed) const {
  const Network network(graph_);
  const NoiseKey key = NoiseKey(0)[seed];
  const std::vector<MacroLayer> chip =
      program_chip(network, {arithmetic}, {{extremes(moving_), extremes(held_)}}, key[0], 1);
  return network.run(batch(), [&](std::size_t /*layer*/, LayerOperands operands) {
    return chip[0].product(operands, key[1], tally);
  });
}

std::vector<double> LayerBench::in_floats() const { return Network(graph_).run_in_floats(batch()); }

std::vector<double> LayerBench::interpreted() const {
  SourceValues sources(graph_, 1);
  sources.give(operand(&Contraction::moving), moving_);
  const Block result = interpret(graph_, sources)[0];
  return {result.values().begin(), result.values().end()};
}

LayerBench linear_bench(Count vectors, Count rows, Count columns) {
  return LayerBench(fmt::format(
      "inputs: [{{name: x, shape: [1, {}, {}]}}]\nops: [{{type: linear, out_features: {}}}]",
      vectors, rows, columns));
}

void for_each_instruction_set(const std::function<void()>& check) {
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace cimsim
