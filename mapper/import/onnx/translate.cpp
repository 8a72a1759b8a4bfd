#include "mapper/import/onnx/translate.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "common/text.h"
#include "mapper/import/onnx/nodes/translators.h"
#include "mapper/import/onnx/prepare.h"
#include "mapper/import/onnx/subgraph.h"

namespace cimsim::onnx_import {
namespace {

constexpr std::string_view kNotSupported = "this operator is not supported";

bool holds_graphs(const Node& node) { return is_one_of(node.full_type(), {"If", "Scan", "Loop"}); }

void declare(Scope& scope, const std::vector<Declaration>& declarations) {
  for (const Declaration& declaration : declarations) {
    if (!declaration.axes) continue;
    Dims& dims = scope.declared[declaration.name];
    dims.clear();
    for (const DeclaredAxis& axis : *declaration.axes) dims.push_back(axis.extent.value_or(-1));
  }
}

void translate_graphs(const Call& call) {
  const Node& node = call.node();
  const auto expand = node.type == "Scan" ? unroll_scan : unroll_loop;
  std::vector<Named> results = node.type == "If" ? take_branch(call) : expand(call);
  for (std::size_t index = 0; index < std::min(results.size(), node.outputs.size()); ++index)
    give_name(call.scope(), node.outputs[index], std::move(results[index]));
}

/// What decides the results of a node whose operands are all constants; nothing for another node.
/// Each step of a loop computes its shapes and indices anew, so short lists count by their values.
std::optional<std::string> constant_operands(const Scope& scope, const Node& node) {
  std::string key;
  for (const std::string& name : node.inputs) {
    if (name.empty()) continue;
    const auto found = scope.tensors.find(name);
    if (found == scope.tensors.end() || !found->second->is_constant()) return std::nullopt;
    const Value& operand = *found->second;
    if (operand.size() > kMaxRank || !operand.is_known() || operand.type == ElementType{}) {
      key += fmt::format("#{};", operand.serial);
      continue;
    }
    for (const double element : operand.data) key += fmt::format("{},", element);
    key += describe(operand.dims) + ";";
  }
  return key;
}

/// A node that --op-as has renamed may have more operands than its new type reads.
void account_for_unread(const Call& call) {
  const Node& node = call.node();
  for (Count index = call.operands_read(); index < call.input_count(); ++index) {
    if (!call.has_input(index)) continue;
    if (!call.input(index)->is_constant()) {
      throw InputError(fmt::format("{} would lose its operand {}, which is no constant",
                                   node.written_type, excerpt(node.inputs[index])));
    }
    call.draft().note(fmt::format("the constant operands of {} that {} does not take are dropped",
                                  node.written_type, node.full_type()));
  }
}

/// The declaration is all that the file says about what a custom operator does.
void check_declared_shape(const Call& call, const Value& result) {
  const Dims* declared = call.declared_output();
  if (!call.scope().has_declared_sizes || declared == nullptr || declared->empty()) return;
  const auto agree = [](Count stated, Count found) { return stated == -1 || stated == found; };
  if (std::ranges::equal(*declared, result.dims, agree)) return;
  throw InputError(fmt::format("in the place of {} it gives {}, but the file declares {}",
                               call.node().written_type, describe(result.dims),
                               describe(*declared)));
}

void run_translator(const Call& call) {
  const Node& node = call.node();
  const Translator* translator = find_translator(node);
  if (translator == nullptr ||
      (translator->constants_only && !std::ranges::all_of(call.inputs(), &Value::is_constant))) {
    throw InputError(std::string(kNotSupported));
  }
  Value* result = translator->translate(call);
  if (!node.written_type.empty()) {
    account_for_unread(call);
    if (result != nullptr) check_declared_shape(call, *result);
  }
  if (result != nullptr) call.set_output(0, result);
  call.draft().expect_operators(0);
}

/// In a loop, the same constants give the same result, so that all steps share one weight.
void translate_repeated(const Call& call) {
  Scope& scope = call.scope();
  const Node& node = call.node();
  const std::optional<std::string> operands = constant_operands(scope, node);
  const auto earlier = operands ? scope.folded.find({&node, *operands}) : scope.folded.end();
  if (earlier != scope.folded.end()) {
    for (Count index = 0; index < call.output_count(); ++index)
      call.set_output(index, earlier->second[index]);
    return;
  }
  run_translator(call);
  if (!operands) return;
  Values results;
  for (const std::string& name : node.outputs) {
    const auto found = scope.tensors.find(name);
    if (found == scope.tensors.end()) return;
    results.push_back(found->second);
  }
  scope.folded[{&node, *operands}] = std::move(results);
}

void translate_node(Scope& scope, const Node& node) {
  scope.draft.enter(&node);
  const Call call(scope, node);
  if (scope.open_loops > 0) ++scope.unrolled_nodes;
  if (holds_graphs(node)) {
    translate_graphs(call);
  } else if (scope.open_loops > 0) {
    translate_repeated(call);
  } else {
    run_translator(call);
  }
}

void translate_nodes(Scope& scope, const Body& body) {
  declare(scope, body.intermediates);
  declare(scope, body.outputs);
  for (const StoredTensor& tensor : body.initializers) {
    try {
      Value*& constant = scope.initializers[&tensor];
      if (constant == nullptr) constant = scope.draft.constant(tensor);
      scope.tensors[tensor.name] = constant;
    } catch (const InputError& error) {
      throw InputError("initializer " + excerpt(tensor.name), error.what());
    }
  }
  for (std::size_t position = 0; position < body.nodes.size(); ++position) {
    try {
      translate_node(scope, body.nodes[position]);
    } catch (const InputError& error) {
      throw RefusedNodes(describe(body.nodes[position]) + ": " + error.what(), {position});
    }
  }
}

}  // namespace

void refuse_unsupported(const Body& graph) {
  std::unordered_set<std::string> varying;
  for (const Declaration& input : graph.inputs) varying.insert(input.name);
  for (const StoredTensor& tensor : graph.initializers) varying.erase(tensor.name);
  add_dependants(graph, varying);
  const auto varies = [&](const std::string& name) { return varying.contains(name); };
  std::map<std::string, std::vector<std::string>> by_type;
  std::vector<std::size_t> refused;
  for (std::size_t position = 0; position < graph.nodes.size(); ++position) {
    const Node& node = graph.nodes[position];
    const Translator* translator = find_translator(node);
    // What a graph holds is checked when it is taken.
    if (translator == nullptr
            ? holds_graphs(node)
            : !translator->constants_only || std::ranges::none_of(node.inputs, varies)) {
      continue;
    }
    const std::string obstacle = node.obstacle.empty() ? "" : " " + node.obstacle;
    by_type[node.full_type() + obstacle].push_back(excerpt(node.name));
    refused.push_back(position);
  }
  std::string list;
  for (const auto& [type, names] : by_type) {
    list += fmt::format("{}{} (node{} {})", list.empty() ? "" : ", ", type,
                        names.size() > 1 ? "s" : "", first_few(names));
  }
  if (!list.empty()) throw RefusedNodes("unsupported operators: " + list, std::move(refused));
}

Values translate(Scope& scope, const Body& body) {
  scope.translate_nodes = translate_nodes;
  translate_nodes(scope, body);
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
