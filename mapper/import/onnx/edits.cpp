#include "mapper/import/onnx/edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "common/text.h"
#include "mapper/import/onnx/nodes/translators.h"
#include "mapper/import/onnx/prepare.h"

namespace cimsim::onnx_import {
namespace {

using KnownTypes = std::map<std::string, std::string>;

/// The full name of a supported type, which may be given without its domain or in any letter case.
std::string supported_type(const std::string& typed) {
  const Translators& all = all_translators();
  for (const std::string& full : {typed, "com.microsoft." + typed}) {
    const auto found = std::ranges::find_if(
        all, [&](const auto& entry) { return lower_case(entry.first) == lower_case(full); });
    if (found != all.end()) return found->first;
  }
  std::vector<std::string_view> types;
  types.reserve(all.size());
  for (const auto& [type, translator] : all) types.emplace_back(type);
  const std::optional<std::string> slip = nearest_name(typed, types);
  throw InputError(fmt::format(
      "--op-as: {} is not a supported ONNX operator; {}", excerpt(typed),
      slip ? "did you mean " + *slip + "?" : "name one such as Identity, Relu, Add or Conv"));
}

/// Collects the types that it meets, with and without their domains.
void rename_types(std::vector<Node>& nodes, const KnownTypes& known, std::set<std::string>& met) {
  for (Node& node : nodes) {
    for (auto& [key, attribute] : node.attributes) {
      if (!attribute.body) continue;
      // Copies of a model share their graphs.
      attribute.body = std::make_shared<Body>(*attribute.body);
      rename_types(attribute.body->nodes, known, met);
    }
    met.insert({node.type, node.full_type()});
    auto found = known.find(node.full_type());
    if (found == known.end()) found = known.find(node.type);
    if (found == known.end()) continue;
    node.written_type = node.full_type();
    const std::size_t dot = found->second.rfind('.');
    node.domain = dot == std::string::npos ? "" : found->second.substr(0, dot);
    node.type = found->second.substr(dot + 1);
  }
}

StoredTensor fixed_input(const Declaration& input, double value) {
  const std::string option = "--value " + excerpt(input.name);
  const std::vector<DeclaredAxis> axes = input.axes.value_or(std::vector<DeclaredAxis>{});
  if (!input.is_tensor ||
      std::ranges::any_of(axes, [](const DeclaredAxis& x) { return x.extent.value_or(1) != 1; })) {
    throw InputError(option + " is not a single number in the model; only those can be fixed");
  }
  const ElementType type = ElementType::from_code(input.type_code);
  if (type == kBoolean && value != 0 && value != 1)
    throw InputError(fmt::format("{} is {}, but must be 0 or 1", option, value));
  if (type.kind == ElementType::Kind::integer && value != std::floor(value))
    throw InputError(fmt::format("{} is {}, but must be a whole number", option, value));
  // It must equal a constant of the file that was written with the same digits.
  if (type == ElementType{} && std::abs(value) < std::numeric_limits<float>::max())
    value = static_cast<float>(value);
  return {input.name, Dims(axes.size(), 1), input.type_code, {value}};
}

std::unordered_set<std::string> tensors_in_use(const Body& graph) {
  std::unordered_set<std::string> used;
  for (const Declaration& output : graph.outputs) used.insert(output.name);
  for (const Node& node : graph.nodes) {
    for (std::string& name : tensors_read(node)) used.insert(std::move(name));
  }
  return used;
}

/// The tensors that each name stands for: itself, or else the results of that node that are used.
std::unordered_map<std::string, std::vector<std::string>> possible_ends(const Body& graph) {
  std::unordered_map<std::string, std::vector<std::string>> ends;
  const std::unordered_set<std::string> used = tensors_in_use(graph);
  for (const Node& node : graph.nodes) {
    for (const std::string& output : node.outputs) ends[output] = {output};
  }
  for (const Node& node : graph.nodes) {
    if (node.outputs.empty()) continue;
    std::vector<std::string> results = node.outputs;
    std::erase_if(results, [&](const std::string& name) { return !used.contains(name); });
    ends.try_emplace(node.name, results.empty() ? std::vector{node.outputs[0]} : results);
  }
  ends.erase("");
  return ends;
}

InputError unknown_end(const Body& graph, const std::string& name) {
  std::vector<std::string_view> known;
  for (const Node& node : graph.nodes) {
    known.emplace_back(node.name);
    known.insert(known.end(), node.outputs.begin(), node.outputs.end());
  }
  const std::optional<std::string> slip = nearest_name(name, known);
  return InputError{
      fmt::format("--outputs {} is neither a node of the main graph nor a node's result{}",
                  excerpt(name), slip ? "; did you mean " + excerpt(*slip) + "?" : "")};
}

}  // namespace

void read_operators_as(Model& model, const KnownTypes& known_types) {
  if (known_types.empty()) return;
  KnownTypes known = known_types;
  for (auto& [written, type] : known) type = supported_type(type);
  std::set<std::string> met;
  rename_types(model.graph.nodes, known, met);
  for (auto& [name, function] : model.functions) rename_types(function.nodes, known, met);
  for (const auto& [written, type] : known) {
    if (!met.contains(written)) {
      throw InputError(fmt::format("--op-as {} is not the type of any node; {}", excerpt(written),
                                   suggestion_among(written, {met.begin(), met.end()})));
    }
    model.notes.push_back(fmt::format("{} is read as {}, and costs what that does", written, type));
  }
}

void fix_values(Body& graph, const std::map<std::string, double>& values) {
  for (const auto& [name, value] : values) {
    const auto input = std::ranges::find(graph.inputs, name, &Declaration::name);
    if (input == graph.inputs.end()) {
      std::vector<std::string> names(graph.inputs.size());
      std::ranges::transform(graph.inputs, names.begin(), &Declaration::name);
      throw InputError(fmt::format("--value {} is not an input of the model; {}", excerpt(name),
                                   suggestion_among(name, names)));
    }
    // It comes last, and so replaces a default that the file may give.
    graph.initializers.push_back(fixed_input(*input, value));
  }
}

void end_at(Body& graph, const std::vector<std::string>& names) {
  const auto ends = possible_ends(graph);
  std::ranges::move(std::exchange(graph.outputs, {}), std::back_inserter(graph.intermediates));
  std::unordered_set<std::string> taken;
  for (std::size_t first = 0, next = 0; first < names.size(); first = next) {
    // The option is split at its commas, which a name may have too.
    std::string name = names[next++];
    while (!ends.contains(name) && next < names.size()) name += "," + names[next++];
    if (!ends.contains(name)) throw unknown_end(graph, names[first]);
    for (const std::string& tensor : ends.at(name)) {
      if (taken.insert(tensor).second) graph.outputs.push_back({.name = tensor});
    }
  }
}

void drop_unread_inputs(Body& graph, const WorkloadOptions& options) {
  const std::unordered_set<std::string> used = tensors_in_use(graph);
  const auto is_given = [&](const DeclaredAxis& axis) {
    return std::ranges::any_of(options.params, [&](const auto& parameter) {
      return axis.symbol.find(parameter.first) != std::string::npos;
    });
  };
  std::erase_if(graph.inputs, [&](const Declaration& input) {
    return !used.contains(input.name) && !options.input_shapes.contains(input.name) &&
           !(input.axes && std::ranges::any_of(*input.axes, is_given));
  });
}

}  // namespace cimsim::onnx_import
