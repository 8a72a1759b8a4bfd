#include "mapper/import/onnx/translate.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "common/text.h"
#include "mapper/import/onnx/nodes/translators.h"
#include "mapper/import/onnx/prepare.h"

namespace cimsim::onnx_import {
namespace {

using NodesByType = std::map<std::string, std::vector<std::string>>;

bool is_branch(const Node& node) { return node.full_type() == "If"; }

/// `varying` has the tensors whose values depend on the inputs. Branches are checked when taken.
NodesByType find_unsupported(const Body& body, std::unordered_set<std::string> varying) {
  NodesByType found;
  for (const Node& node : body.nodes) {
    const auto varies = [&](const std::string& name) { return varying.contains(name); };
    const Translator* translator = find_translator(node);
    const bool is_refused =
        translator != nullptr
            ? translator->constants_only && std::ranges::any_of(node.inputs, varies)
            : !is_branch(node) || std::ranges::any_of(node.inputs, varies);
    if (is_refused) found[node.full_type()].push_back(node.name);
    if (!is_one_of(node.type, {"Shape", "Size", "EyeLike"}) &&
        std::ranges::any_of(tensors_read(node), varies) && !is_branch(node)) {
      varying.insert(node.outputs.begin(), node.outputs.end());
    }
  }
  return found;
}

std::string describe_nodes(const std::string& type, const std::vector<std::string>& names) {
  constexpr std::size_t kNamed = 5;
  std::string text = type + (names.size() == 1 ? " (node " : " (nodes ");
  for (std::size_t index = 0; index < std::min(names.size(), kNamed); ++index) {
    text += (index > 0 ? ", " : "") + excerpt(names[index]);
  }
  return names.size() > kNamed ? fmt::format("{} and {} more)", text, names.size() - kNamed)
                               : text + ")";
}

void declare(Scope& scope, const std::vector<Declaration>& declarations) {
  for (const Declaration& declaration : declarations) {
    if (!declaration.axes) continue;
    Dims& dims = scope.declared[declaration.name];
    dims.clear();
    for (const DeclaredAxis& axis : *declaration.axes) dims.push_back(axis.extent.value_or(-1));
  }
}

/// Exporters leave an If wherever the source code tested a shape.
void take_branch(const Call& call) {
  const std::string side = call.known_integer(0) != 0 ? "then_branch" : "else_branch";
  const std::shared_ptr<Body>& branch = call.get(side).body;
  if (!branch) throw InputError("it has no " + side);
  const Values results = translate(call.scope(), *branch);
  for (Count index = 0; index < std::ssize(results); ++index)
    call.set_output(index, results[index]);
}

void translate_node(Scope& scope, const Node& node) {
  scope.draft.enter(&node);
  const Call call(scope, node);
  if (is_branch(node)) {
    take_branch(call);
    return;
  }
  const Translator* translator = find_translator(node);
  if (translator == nullptr ||
      (translator->constants_only && !std::ranges::all_of(call.inputs(), &Value::is_constant))) {
    throw InputError("this operator is not supported");
  }
  if (Value* result = translator->translate(call)) call.set_output(0, result);
  scope.draft.expect_operators(0);
}

}  // namespace

void refuse_unsupported(const Body& graph) {
  std::unordered_set<std::string> inputs;
  for (const Declaration& input : graph.inputs) inputs.insert(input.name);
  for (const StoredTensor& tensor : graph.initializers) inputs.erase(tensor.name);
  std::string list;
  for (const auto& [type, names] : find_unsupported(graph, std::move(inputs))) {
    list += (list.empty() ? "" : ", ") + describe_nodes(type, names);
  }
  if (list.empty()) return;
  throw InputError(fmt::format(
      "unsupported operators: {}; export the model without them, or write it as YAML", list));
}

Values translate(Scope& scope, const Body& body) {
  declare(scope, body.intermediates);
  declare(scope, body.outputs);
  for (const StoredTensor& tensor : body.initializers) {
    try {
      scope.tensors[tensor.name] = scope.draft.constant(tensor);
    } catch (const InputError& error) {
      throw InputError("initializer " + excerpt(tensor.name), error.what());
    }
  }
  for (const Node& node : body.nodes) {
    try {
      translate_node(scope, node);
    } catch (const InputError& error) {
      throw InputError(describe(node), error.what());
    }
  }
  Values outputs;
  for (const Declaration& output : body.outputs) {
    const auto found = scope.tensors.find(output.name);
    if (found == scope.tensors.end()) {
      throw InputError(fmt::format("output {} is not a tensor that a supported node computes",
                                   excerpt(output.name)));
    }
    outputs.push_back(found->second);
  }
  return outputs;
}

}  // namespace cimsim::onnx_import
