#include "mapper/import/onnx/prepare.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "common/text.h"
#include "mapper/graph/builder.h"
#include "mapper/import/onnx/wire_limits.h"

namespace cimsim::onnx_import {
namespace {

/// One call of a function: gives a node of its body the caller's tensors and attributes.
class CallSite {
 public:
  CallSite(const Node& call, const Function& function, Count serial)
      : call_(&call), function_(&function), suffix_(fmt::format("#{}", serial)) {
    for (std::size_t index = 0; index < function.inputs.size(); ++index) {
      names_[function.inputs[index]] = index < call.inputs.size() ? call.inputs[index] : "";
    }
    const std::size_t outputs = std::min(function.outputs.size(), call.outputs.size());
    for (std::size_t index = 0; index < outputs; ++index) {
      if (!call.outputs[index].empty())
        names_.emplace(function.outputs[index], call.outputs[index]);
    }
  }

  Node bind(Node node) const {
    const bool is_last = !node.outputs.empty() && !function_->outputs.empty() &&
                         node.outputs[0] == function_->outputs[0];
    node.name = is_last ? call_->name : call_->name + "/" + node.name;
    for (std::string& name : node.inputs) rename(name);
    for (std::string& name : node.outputs) rename(name);
    NodeAttributes attributes;
    for (const auto& [key, attribute] : node.attributes) {
      if (attribute.body) {
        attributes[key].body = std::make_shared<Body>(bind(*attribute.body));
      } else if (attribute.reference.empty()) {
        attributes[key] = attribute;
      } else if (call_->attributes.contains(attribute.reference)) {
        attributes[key] = call_->attributes.at(attribute.reference);
      } else if (function_->defaults.contains(attribute.reference)) {
        attributes[key] = function_->defaults.at(attribute.reference);
      }
    }
    node.attributes = std::move(attributes);
    return node;
  }

 private:
  Body bind(Body body) const {
    for (Declaration& input : body.inputs) rename(input.name);
    for (Declaration& output : body.outputs) rename(output.name);
    for (StoredTensor& tensor : body.initializers) rename(tensor.name);
    for (Node& node : body.nodes) node = bind(std::move(node));
    return body;
  }

  void rename(std::string& name) const {
    if (name.empty()) return;
    const auto outer = names_.find(name);
    name = outer == names_.end() ? name + suffix_ : outer->second;
  }

  const Node* call_;
  const Function* function_;
  std::string suffix_;
  std::unordered_map<std::string, std::string> names_;
};

class Inliner {
 public:
  Inliner(const Model& model, bool (*is_built_in)(const Node&))
      : functions_(&model.functions), is_built_in_(is_built_in) {}

  std::vector<Node> expand(std::vector<Node> nodes, int depth) {
    std::vector<Node> expanded;
    for (Node& node : nodes) append(std::move(node), depth, expanded);
    return expanded;
  }

  /// How many nodes `expand` will visit. It throws past the limits, without building anything.
  Count count(const std::vector<Node>& nodes, int depth) {
    Count total = 0;
    for (const Node& node : nodes) {
      for (const auto& [key, attribute] : node.attributes) {
        if (attribute.body) total += count(attribute.body->nodes, depth + 1);
      }
      if (const Function* function = called(node, depth)) {
        if (!sizes_.contains(function)) sizes_.emplace(function, count(function->nodes, depth + 1));
        total += sizes_.at(function);
      }
      if (++total > kMaxOperators) throw InputError(describe(node), kTooManyOperators);
    }
    return total;
  }

 private:
  /// Null if the node is no call.
  const Function* called(const Node& node, int depth) const {
    const auto function = functions_->find(node.full_type());
    if (function == functions_->end() || is_built_in_(node)) return nullptr;
    if (depth >= kMaxNesting) {
      throw InputError(
          fmt::format("function {} calls itself, or calls nest deeper than the limit of {}",
                      excerpt(node.full_type()), kMaxNesting));
    }
    return &function->second;
  }

  void append(Node node, int depth, std::vector<Node>& expanded) {
    // A graph that is passed as an attribute may be used more often than it was counted.
    if (++visited_ > kMaxOperators) throw InputError(kTooManyOperators);
    const Function* function = called(node, depth);
    if (function == nullptr) {
      for (auto& [key, attribute] : node.attributes) {
        if (attribute.body) attribute.body->nodes = expand(attribute.body->nodes, depth + 1);
      }
      expanded.push_back(std::move(node));
      return;
    }
    const CallSite site(node, *function, visited_);
    for (const Node& inner : function->nodes) append(site.bind(inner), depth + 1, expanded);
  }

  const std::map<std::string, Function>* functions_;
  bool (*is_built_in_)(const Node&);
  std::map<const Function*, Count> sizes_;
  Count visited_ = 0;
};

using Producers = std::unordered_map<std::string, std::size_t>;

Producers find_producers(const Body& body) {
  Producers producers;
  for (std::size_t index = 0; index < body.nodes.size(); ++index) {
    for (const std::string& output : body.nodes[index].outputs) {
      if (!output.empty() && !producers.emplace(output, index).second) {
        throw InputError(describe(body.nodes[index]),
                         fmt::format("tensor {} is produced twice", excerpt(output)));
      }
    }
  }
  return producers;
}

/// Depth first, with its own stack because a chain may be a million nodes long.
std::vector<std::size_t> topological_order(const Body& body, const Producers& producers) {
  enum class Mark { fresh, open, done };
  std::vector<Mark> marks(body.nodes.size(), Mark::fresh);
  std::vector<std::size_t> order;
  std::vector<std::size_t> stack;
  for (std::size_t index = body.nodes.size(); index > 0; --index) stack.push_back(index - 1);
  while (!stack.empty()) {
    const std::size_t index = stack.back();
    if (marks[index] != Mark::fresh) {
      if (marks[index] == Mark::open) order.push_back(index);
      marks[index] = Mark::done;
      stack.pop_back();
      continue;
    }
    marks[index] = Mark::open;
    for (const std::string& name : tensors_read(body.nodes[index])) {
      const auto producer = producers.find(name);
      if (producer == producers.end()) continue;
      if (marks[producer->second] == Mark::open) {
        throw InputError(describe(body.nodes[index]),
                         fmt::format("the graph has a cycle through tensor {}", excerpt(name)));
      }
      if (marks[producer->second] == Mark::fresh) stack.push_back(producer->second);
    }
  }
  return order;
}

}  // namespace

std::string describe(const Node& node) {
  return fmt::format("node {} ({})", excerpt(node.name), node.full_type());
}

std::vector<std::string> tensors_read(const Node& node) {
  std::vector<std::string> names = node.inputs;
  for (const auto& [key, attribute] : node.attributes) {
    if (!attribute.body) continue;
    std::ranges::move(outer_tensors_read(*attribute.body), std::back_inserter(names));
  }
  std::erase(names, "");
  return names;
}

std::vector<std::string> outer_tensors_read(const Body& body) {
  std::vector<std::string> names(body.outputs.size());
  std::ranges::transform(body.outputs, names.begin(), &Declaration::name);
  for (const Node& node : body.nodes)
    std::ranges::move(tensors_read(node), std::back_inserter(names));
  const std::unordered_set<std::string> own = tensors_defined(body);
  std::erase_if(names, [&](const std::string& name) { return own.contains(name); });
  return names;
}

std::unordered_set<std::string> tensors_defined(const Body& body) {
  std::unordered_set<std::string> names;
  for (const Declaration& input : body.inputs) names.insert(input.name);
  for (const StoredTensor& tensor : body.initializers) names.insert(tensor.name);
  for (const Node& node : body.nodes) names.insert(node.outputs.begin(), node.outputs.end());
  return names;
}

void add_dependants(const Body& body, std::unordered_set<std::string>& tensors) {
  const auto is_among = [&](const std::string& name) { return tensors.contains(name); };
  for (const Node& node : body.nodes) {
    const bool reads_values = node.type != "Shape" && node.type != "Size" && node.type != "EyeLike";
    if (reads_values && std::ranges::any_of(tensors_read(node), is_among))
      tensors.insert(node.outputs.begin(), node.outputs.end());
  }
  tensors.erase("");
}

void inline_functions(Model& model, bool (*is_built_in)(const Node&)) {
  Inliner inliner(model, is_built_in);
  inliner.count(model.graph.nodes, 0);
  model.graph.nodes = inliner.expand(std::move(model.graph.nodes), 0);
}

void sort_nodes(Body& body) {
  std::vector<std::size_t> order = topological_order(body, find_producers(body));
  std::ranges::reverse(order);
  std::unordered_set<std::string> needed;
  for (const Declaration& output : body.outputs) needed.insert(output.name);
  std::vector<Node> sorted;
  for (const std::size_t index : order) {
    Node& node = body.nodes[index];
    if (std::ranges::none_of(node.outputs,
                             [&](const auto& name) { return needed.contains(name); })) {
      continue;
    }
    for (std::string& name : tensors_read(node)) needed.insert(std::move(name));
    for (auto& [key, attribute] : node.attributes) {
      if (attribute.body) sort_nodes(*attribute.body);
    }
    sorted.push_back(std::move(node));
  }
  std::ranges::reverse(sorted);
  body.nodes = std::move(sorted);
}

}  // namespace cimsim::onnx_import
