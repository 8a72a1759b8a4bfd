#include "mapper/graph/builder.h"

#include <fmt/core.h>

#include "common/text.h"
#include "common/text_file.h"
#include "mapper/graph/finishing.h"
#include "mapper/graph/operators/inference.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {
namespace {

void check_bits(std::optional<Count> bits, const std::string& place, const std::string& owner) {
  if (!bits || (*bits >= 1 && *bits <= kMaxElementBits)) return;
  throw InputError(place, fmt::format("{} would have {} bits, but widths are from 1 to {}", owner,
                                      *bits, kMaxElementBits));
}

/// Gathering rows of a constant is an embedding, which fetches only those rows.
void prefer_embedding(const Graph& graph, OperatorSpec& spec) {
  if (find_operator_type(spec.type) != find_operator_type("gather")) return;
  const Inference gather(graph, spec);
  if (!gather.operands[0].is_constant || std::get<Count>(gather.op.attributes.at("axis")) != 0) {
    return;
  }
  spec.type = "embedding";
  spec.attributes.clear();
  std::swap(spec.inputs[0], spec.inputs[1]);
}

void add_usual_group(const Graph& graph, OperatorSpec& spec, Count rows) {
  const OperatorType* type = find_operator_type(spec.type);
  if (type == nullptr || type->expand != nullptr ||
      std::ranges::count(type->attributes, "group") == 0)
    return;
  const Inference product(graph, spec);
  if (product.operands[to_index(product.op.contraction->stationary)].is_constant)
    spec.attributes.try_emplace("group", rows);
}

bool has_weight_width(const Operand& operand) {
  return operand.role == TensorRole::weight || operand.is_table;
}

}  // namespace

Count default_result_bits(const Graph& graph, const Operator& op) {
  if (op.kind != OpKind::layout) return graph.activation_bits;
  Count widest = graph.tensor(op.inputs[0]).bits;
  if (op.type != "concat") return widest;
  for (const TensorId part : op.inputs) widest = std::max(widest, graph.tensor(part).bits);
  return widest;
}

GraphBuilder::GraphBuilder(std::string name, Count activation_bits, Count weight_bits,
                           ModelSettings settings)
    : settings_(std::move(settings)) {
  check_bits(settings_.state_bits, "--kv-bits", "the cache");
  check_bits(activation_bits, "", "activations");
  check_bits(weight_bits, "", "weights");
  graph_.name = std::move(name);
  graph_.activation_bits = activation_bits;
  graph_.weight_bits = weight_bits;
}

TensorId GraphBuilder::add_tensor(Tensor tensor, Origin origin) {
  const std::string base = tensor.name.empty() ? "unnamed" : valid_utf8(tensor.name);
  tensor.name = base;
  Count& uses = name_uses_[base];
  if (++uses > 1) {
    while (name_uses_.contains(tensor.name = fmt::format("{}#{}", base, uses))) ++uses;
    name_uses_[tensor.name] = 1;
  }
  tensor.bits = origin.bits.value_or(graph_.activation_bits);
  graph_.tensors.push_back(std::move(tensor));
  origins_.push_back(std::move(origin));
  return static_cast<TensorId>(graph_.tensors.size()) - 1;
}

TensorId GraphBuilder::add_source(TensorSpec spec, TensorRole role) {
  if (spec.shape.rank() == 0) spec.shape = {1};
  if (const auto problem = shape_problem(spec.shape)) {
    throw InputError(spec.place, fmt::format("the shape of {} {}", excerpt(spec.name), *problem));
  }
  check_bits(spec.bits, spec.place, excerpt(spec.name));
  if (spec.values.size() > 1 && std::ssize(spec.values) != elements(spec.shape)) {
    throw InputError(
        spec.place,
        fmt::format("{} has {} values; give one, or all {} of its shape {}", excerpt(spec.name),
                    spec.values.size(), elements(spec.shape), to_string(spec.shape)));
  }
  const TensorId id = add_tensor({.name = std::move(spec.name),
                                  .shape = spec.shape,
                                  .role = role,
                                  .layout = spec.layout,
                                  .values = std::move(spec.values),
                                  .steps = std::move(spec.steps)},
                                 {std::move(spec.place), spec.bits});
  if (!tensor(id).is_constant()) graph_.inputs.push_back(id);
  return id;
}

TensorId GraphBuilder::add_input(TensorSpec spec) {
  return add_source(std::move(spec), TensorRole::input);
}

TensorId GraphBuilder::add_state(TensorSpec spec) {
  return add_source(std::move(spec), TensorRole::state);
}

TensorId GraphBuilder::add_constant(TensorSpec spec) {
  return add_source(std::move(spec), TensorRole::constant);
}

TensorId GraphBuilder::in_role(TensorId constant, TensorRole role) {
  if (!origins_[to_index(constant)].has_role) {
    origins_[to_index(constant)].has_role = true;
    graph_.tensors[to_index(constant)].role = role;
  }
  if (tensor(constant).role == role) return constant;
  const auto [copy, is_new] = copies_.try_emplace({constant, role});
  if (is_new) {
    Tensor twin = tensor(constant);
    twin.role = role;
    twin.consumers.clear();
    copy->second = add_tensor(std::move(twin), origins_[to_index(constant)]);
  }
  return copy->second;
}

TensorId GraphBuilder::add_lookup(TensorId table, TensorId indices, const Shape& shape) {
  return add_tensor({.name = tensor(table).name + ".rows",
                     .shape = shape,
                     .role = TensorRole::constant,
                     .lookup = Lookup{table, indices}},
                    {.has_role = true});
}

TensorId GraphBuilder::add_operand(const Operand& operand, const OperatorSpec& spec,
                                   const Inference& inference) {
  TensorId input = operand.id;
  if (input == kNone) {
    input = add_constant({.name = inference.op.name + "." + operand.suffix,
                          .shape = operand.shape,
                          .bits = has_weight_width(operand) ? spec.weight_bits : operand.bits,
                          .place = spec.place});
  }
  if (operand.idle_copies > 0 || operand.token_share < 1) {
    graph_.tensors[to_index(input)].idle_copies = operand.idle_copies;
    graph_.tensors[to_index(input)].token_share = operand.token_share;
  }
  // A table takes no role, so that it can be the matrix of a last layer too.
  if (operand.is_table) return add_lookup(input, inference.op.inputs[0], inference.output);
  return operand.is_constant ? in_role(input, operand.role) : input;
}

TensorId GraphBuilder::add(OperatorSpec spec) {
  if (graph_.op_count() >= kMaxOperators) throw InputError(spec.place, kTooManyOperators);
  prefer_embedding(graph_, spec);
  if (settings_.weight_group) add_usual_group(graph_, spec, *settings_.weight_group);
  Inference inference(graph_, spec);
  check_bits(spec.bits, spec.place, "the result of " + excerpt(spec.name));
  check_bits(spec.weight_bits, spec.place, "the weights of " + excerpt(spec.name));

  if (const auto expand = find_operator_type(spec.type)->expand)
    return expand(*this, spec, inference);

  const OpId id = graph_.op_count();
  Operator& op = inference.op;
  op.output = add_tensor(
      {.name = spec.name, .shape = inference.output, .layout = spec.layout, .producer = id},
      {spec.place, spec.bits});
  op.name = tensor(op.output).name;
  for (const Operand& operand : inference.operands) {
    const TensorId input = add_operand(operand, spec, inference);
    op.inputs.push_back(input);
    std::vector<OpId>& consumers = graph_.tensors[to_index(input)].consumers;
    if (consumers.empty() || consumers.back() != id) consumers.push_back(id);
  }
  graph_.ops.push_back(std::move(op));
  return graph_.ops.back().output;
}

void GraphBuilder::mark_output(TensorId tensor) {
  Tensor& result = graph_.tensors[to_index(tensor)];
  if (result.producer == kNone) {
    throw InputError(origins_[to_index(tensor)].place,
                     excerpt(result.name) + " is an output, but no operator computes it");
  }
  if (!result.is_output) graph_.outputs.push_back(tensor);
  result.is_output = true;
}

void GraphBuilder::mark_state(TensorId tensor) {
  mark_output(tensor);
  graph_.tensors[to_index(tensor)].role = TensorRole::state;
}

void GraphBuilder::set_batch(Count batch) {
  if (batch < 1) throw InputError(fmt::format("the batch is {}, but must be at least 1", batch));
  graph_.batch = batch;
}

void GraphBuilder::add_note(std::string note) { graph_.notes.push_back(std::move(note)); }

std::vector<Count> GraphBuilder::route_next_layer(RoutedTokens tokens) {
  tokens.layer = expert_layers_++;
  return route(settings_.routing, tokens);
}

// A slice is narrowed by a copy, since the rest of its source may be the queries.
void GraphBuilder::set_width_at_origin(TensorId tensor, Count bits) {
  for (std::vector pending{tensor}; !pending.empty();) {
    const TensorId id = pending.back();
    pending.pop_back();
    origins_[to_index(id)].bits = graph_.tensors[to_index(id)].bits = bits;
    if (graph_.tensor(id).producer == kNone) continue;
    const Operator& op = graph_.op(graph_.tensor(id).producer);
    if (!op.view || op.view->kind == View::Kind::slice) continue;
    for (const TensorId input : op.inputs) {
      if (origins_[to_index(input)].bits != bits && graph_.tensor(input).role != TensorRole::input)
        pending.push_back(input);
    }
  }
}

void GraphBuilder::set_state_bits(Count bits) {
  bool has_state = false;
  for (TensorId id = 0; to_index(id) < graph_.tensors.size(); ++id) {
    if (tensor(id).role != TensorRole::state) continue;
    has_state = true;
    set_width_at_origin(id, bits);
    for (const OpId reader : tensor(id).consumers) {
      if (graph_.op(reader).view) set_width_at_origin(graph_.op(reader).output, bits);
    }
  }
  if (!has_state)
    throw InputError("--kv-bits has no effect, since the network has no cache; leave it out");
}

void GraphBuilder::resolve_bits() {
  const auto by_default = [this](TensorId id, Count bits) {
    return graph_.tensors[to_index(id)].bits = origins_[to_index(id)].bits.value_or(bits);
  };
  for (Operator& op : graph_.ops) {
    for (const TensorId input : op.inputs) {
      const Tensor& operand = tensor(input);
      if (operand.role == TensorRole::weight) by_default(input, graph_.weight_bits);
      if (operand.lookup) by_default(input, by_default(operand.lookup->table, graph_.weight_bits));
    }
    if (op.kind != OpKind::layout) continue;
    const Count bits = by_default(op.output, default_result_bits(graph_, op));
    // Changing the width of elements takes a copy.
    const auto differs = [&](TensorId input) { return tensor(input).bits != bits; };
    if (std::ranges::any_of(op.inputs, differs)) op.view.reset();
  }
}

void GraphBuilder::refuse_unused(const std::vector<bool>& used) const {
  for (TensorId id = 0; to_index(id) < used.size(); ++id) {
    // What feeds only unused operators is not the cause.
    if (used[to_index(id)] || !tensor(id).consumers.empty()) continue;
    const bool is_result = tensor(id).producer != kNone;
    if (!is_result && origins_[to_index(id)].has_role) continue;
    throw InputError(origins_[to_index(id)].place,
                     fmt::format("{} is never used; remove it, or name it as an operator's input{}",
                                 excerpt(tensor(id).name), is_result ? " or in outputs" : ""));
  }
}

Graph GraphBuilder::finish(Unused unused) && {
  if (graph_.outputs.empty()) throw InputError(excerpt(graph_.name) + " has no outputs");
  const std::vector<bool> used = used_tensors(graph_);
  if (unused == Unused::refuse) refuse_unused(used);
  if (settings_.state_bits) set_state_bits(*settings_.state_bits);
  if (settings_.routing.trace) graph_.side_files.push_back(settings_.routing.trace->path);
  resolve_bits();
  std::erase_if(graph_.ops, [&used](const Operator& op) { return !used[to_index(op.output)]; });
  std::erase_if(graph_.inputs, [&used](TensorId id) { return !used[to_index(id)]; });
  nest_concats(graph_);
  renumber(graph_);
  link_consumers(graph_);
  // Totals that overflow are refused here, not in the middle of a report.
  checked_add(macs(graph_), weight_elements(graph_));
  return std::move(graph_);
}

}  // namespace cimsim
