#include "tests/mapper/import/onnx/model_maker.h"

#include <cmath>

#include "common/text.h"
#include "sim/reference/interpreter.h"

namespace cimsim::onnx_import {

NodeAttribute ints(std::vector<Count> numbers) {
  NodeAttribute attribute{.reals = {numbers.begin(), numbers.end()}};
  attribute.integers = std::move(numbers);
  return attribute;
}

NodeAttribute real(double number) { return {.reals = {number}}; }
NodeAttribute text(std::string word) { return {.texts = {std::move(word)}}; }

std::string ModelMaker::input(const std::string& name, const Dims& dims, Count type_code) {
  std::vector<DeclaredAxis> axes;
  for (const Count extent : dims) axes.push_back({.extent = extent});
  model.graph.inputs.push_back({.name = name, .type_code = type_code, .axes = axes});
  return name;
}

std::string ModelMaker::dynamic_input(const std::string& name,
                                      const std::vector<std::string>& axes) {
  input(name, {});
  for (const std::string& axis : axes) {
    const std::optional<Count> extent = parse_integer(axis);
    model.graph.inputs.back().axes->push_back({extent, extent ? "" : axis});
  }
  return name;
}

std::string ModelMaker::weights(const Dims& dims, Count type_code) {
  return stored(dims, pattern(element_count(dims)), type_code);
}

std::string ModelMaker::stored(Dims dims, std::vector<double> values, Count type_code) {
  std::string name = "stored" + std::to_string(++uses_["stored"]);
  model.graph.initializers.push_back({name, std::move(dims), type_code, std::move(values)});
  return name;
}

std::string ModelMaker::list(const std::vector<Count>& values) {
  return stored({std::ssize(values)}, {values.begin(), values.end()}, kInt64Code);
}

std::string ModelMaker::node(const std::string& type, std::vector<std::string> inputs,
                             NodeAttributes attributes) {
  const std::size_t dot = type.rfind('.');
  Node made{.domain = dot == std::string::npos ? "" : type.substr(0, dot),
            .type = dot == std::string::npos ? type : type.substr(dot + 1),
            .inputs = std::move(inputs),
            .attributes = std::move(attributes)};
  made.name = made.type + std::to_string(++uses_[made.type]);
  made.outputs = {made.name + "_out"};
  return model.graph.nodes.emplace_back(std::move(made)).outputs[0];
}

std::string ModelMaker::extra_output(const std::string& name) {
  return model.graph.nodes.back().outputs.emplace_back(name);
}

Graph ModelMaker::import(const WorkloadOptions& options) const {
  Model complete = model;
  if (complete.graph.outputs.empty()) {
    complete.graph.outputs.push_back({.name = model.graph.nodes.back().outputs[0]});
  }
  return import_onnx(complete, "made", options);
}

std::vector<double> pattern(Count count) {
  std::vector<double> values;
  values.reserve(count);
  for (Count index = 0; index < count; ++index) {
    values.push_back(std::sin(static_cast<double>(index * index + 3 * index + count)));
  }
  return values;
}

std::string types_of(const Graph& graph) {
  std::string types;
  for (const Operator& op : graph.ops) types += (types.empty() ? "" : " ") + op.type;
  return types;
}

std::vector<double> first_result(const Graph& graph) {
  SourceValues sources(graph, 1);
  for (const TensorId id : graph.inputs)
    sources.give(id, pattern(elements(graph.tensor(id).shape)));
  const Block result = interpret(graph, sources).at(0);
  return {result.values().begin(), result.values().end()};
}

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  if (a.size() != b.size()) return HUGE_VAL;
  double largest = 0;
  for (std::size_t index = 0; index < a.size(); ++index) {
    const double difference = std::abs(a[index] - b[index]);
    if (std::isnan(difference)) return HUGE_VAL;
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace cimsim::onnx_import
