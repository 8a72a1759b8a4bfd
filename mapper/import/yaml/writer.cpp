#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "common/yaml.h"
#include "mapper/graph/batch_axis.h"
#include "mapper/graph/operators/types.h"
#include "mapper/import/workload.h"
#include "mapper/import/yaml/input_shapes.h"
#include "mapper/import/yaml/shortest_spec.h"

namespace cimsim {
namespace {

/// Longer lists of values would bury the network. They change no figure, unless they are indices.
constexpr std::size_t kMostValues = 16;

std::string text_of(Count number) { return std::to_string(number); }
std::string text_of(const std::string& word) { return yaml_quote(word); }

std::string text_of(double number) {
  if (std::isnan(number)) return ".nan";
  if (std::isinf(number)) return number > 0 ? ".inf" : "-.inf";
  return fmt::format("{}", number);
}

template <class Items>
std::string list_of(const Items& items) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + text_of(item);
  return "[" + text + "]";
}

template <class Number>
std::string text_of(const std::vector<Number>& numbers) {
  return numbers.size() == 1 ? text_of(numbers[0]) : list_of(numbers);
}

std::string attribute_text(std::string_view name, const Attribute& value) {
  if (attribute_kind(name) == AttributeKind::flag) {
    return std::get<Count>(value) != 0 ? "true" : "false";
  }
  return std::visit([](const auto& held) { return text_of(held); }, value);
}

std::string bits_key(std::string_view key, Count bits, Count by_default) {
  return bits == by_default ? "" : fmt::format(", {}: {}", key, bits);
}

std::string layout_key(const Tensor& tensor) {
  if (tensor.layout == Layout::automatic) return "";
  return tensor.layout == Layout::row_major ? ", layout: row_major" : ", layout: channels_last";
}

std::string section(std::string_view key, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("{}:\n{}", key, lines);
}

class Writer {
 public:
  explicit Writer(const Graph& graph) : graph_(&graph), uses_(graph.tensors.size()) {
    for (const Operator& op : graph.ops) {
      for (const TensorId input : written_inputs(graph, op)) ++use(input).count;
      if (op.type == "embedding") use(written_inputs(graph, op)[1]).is_table = true;
      if (op.type == "gather") use(op.inputs[1]).is_indices = true;
    }
  }

  std::string write() && {
    const Graph& graph = *graph_;
    std::string inputs;
    std::string state;
    for (const TensorId id : graph.inputs) {
      (graph.tensor(id).role == TensorRole::state ? state : inputs) += declaration(id);
    }
    std::string ops;
    TensorId previous = kNone;
    for (const Operator& op : graph.ops) {
      ops += entry(op, previous);
      previous = op.output;
    }
    return header() + section("inputs", inputs) + section("state", state) +
           section("constants", constants_) + section("ops", ops) + outputs();
  }

 private:
  struct Use {
    Count count = 0;
    bool is_table = false;
    bool is_indices = false;
    bool is_declared = false;
  };

  Use& use(TensorId id) { return uses_[static_cast<std::size_t>(id)]; }

  std::string header() const {
    const Graph& graph = *graph_;
    std::string text = "version: 1\n";
    if (!graph.name.empty()) text += fmt::format("name: {}\n", yaml_quote(graph.name));
    if (graph.batch != leading_extent(graph.tensor(graph.inputs.front()).shape) ||
        mixes_axis(graph, graph.inputs.front(), 0)) {
      text += fmt::format("batch: {}\n", graph.batch);
    }
    return text + fmt::format("activation_bits: {}\nweight_bits: {}\n", graph.activation_bits,
                              graph.weight_bits);
  }

  std::string outputs() const {
    std::vector<std::string> names;
    for (const TensorId id : graph_->outputs) {
      const Tensor& tensor = graph_->tensor(id);
      if (tensor.role != TensorRole::state || names.empty()) names.push_back(tensor.name);
    }
    return fmt::format("outputs: {}\n", list_of(names));
  }

  bool has_weight_width(TensorId id) {
    return graph_->tensor(id).role == TensorRole::weight || use(id).is_table;
  }

  bool shows_values(TensorId id) {
    const Tensor& tensor = graph_->tensor(id);
    if (tensor.values.empty() || tensor.role != TensorRole::constant) return false;
    return use(id).is_indices || (tensor.values.size() <= kMostValues && !use(id).is_table);
  }

  std::string declaration(TensorId id) {
    const Tensor& tensor = graph_->tensor(id);
    const Count usual = has_weight_width(id) ? graph_->weight_bits : graph_->activation_bits;
    return fmt::format(
        "  - {{name: {}, shape: {}{}{}{}}}\n", yaml_quote(tensor.name), list_of(tensor.shape),
        tensor.role == TensorRole::parameter ? "" : bits_key("bits", tensor.bits, usual),
        layout_key(tensor), shows_values(id) ? ", values: " + text_of(tensor.values) : "");
  }

  /// How many of the inputs cannot be left for the operator to create.
  std::size_t named_inputs(const std::vector<TensorId>& inputs) {
    std::size_t count = inputs.size();
    for (; count > 1; --count) {
      const TensorId id = inputs[count - 1];
      const Tensor& tensor = graph_->tensor(id);
      const bool is_own = tensor.role == TensorRole::parameter || has_weight_width(id);
      if (!is_own || use(id).count > 1 || tensor.layout != Layout::automatic) break;
    }
    return count;
  }

  std::string inputs_key(const std::vector<TensorId>& inputs, TensorId previous) {
    std::vector<std::string> names;
    for (const TensorId id : inputs) {
      names.push_back(graph_->tensor(id).name);
      if (graph_->tensor(id).is_constant() && !std::exchange(use(id).is_declared, true)) {
        constants_ += declaration(id);
      }
    }
    if (inputs.size() > 1) return ", inputs: " + list_of(names);
    return inputs[0] == previous ? "" : ", input: " + yaml_quote(names[0]);
  }

  std::string entry(const Operator& op, TensorId previous) {
    const std::vector<TensorId> inputs = written_inputs(*graph_, op);
    const OperatorSpec spec = shortest_spec(*graph_, op, named_inputs(inputs));
    std::string text = fmt::format("  - {{name: {}, type: {}{}", yaml_quote(op.name), op.type,
                                   inputs_key(spec.inputs, previous));
    for (const std::string_view name : find_operator_type(op.type)->attributes) {
      if (const auto value = spec.attributes.find(name); value != spec.attributes.end()) {
        text += fmt::format(", {}: {}", name, attribute_text(name, value->second));
      }
    }
    if (spec.inputs.size() == 1 && inputs.size() > 1 && has_weight_width(inputs[1])) {
      text += bits_key("weight_bits", graph_->tensor(inputs[1]).bits, graph_->weight_bits);
    }
    const Tensor& result = graph_->tensor(op.output);
    text += bits_key("bits", result.bits, default_result_bits(*graph_, op)) + layout_key(result);
    return text + (result.role == TensorRole::state ? ", state: true}\n" : "}\n");
  }

  const Graph* graph_;
  std::vector<Use> uses_;
  std::string constants_;
};

}  // namespace

std::string workload_yaml(const Graph& graph) { return Writer(graph.as_written()).write(); }

}  // namespace cimsim
