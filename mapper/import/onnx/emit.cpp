#include "mapper/import/onnx/emit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <unordered_set>

#include "common/text.h"
#include "mapper/graph/batch_axis.h"
#include "mapper/graph/builder.h"
#include "mapper/import/onnx/inputs.h"
#include "mapper/import/onnx/precision.h"
#include "mapper/import/onnx/prepare.h"
#include "mapper/import/onnx/scalar_math.h"

namespace cimsim::onnx_import {
namespace {

/// The only input that a node makes: batch × hidden values, from which a recurrence starts.
bool is_initial_state(const Value& value) {
  return value.kind == Value::Kind::input && value.node != nullptr;
}

using ValueSet = std::unordered_set<const Value*>;

/// A network takes something new in each step, so inputs that are all named like caches are none.
ValueSet state_inputs(const Values& live) {
  ValueSet state;
  bool has_new_input = false;
  for (const Value* value : live) {
    if (value->kind != Value::Kind::input) continue;
    if (is_initial_state(*value) || is_cache(value->name, value->rank())) {
      state.insert(value);
    } else {
      has_new_input = true;
    }
  }
  if (has_new_input) return state;
  const auto is_named_cache = [](const Value* value) { return !is_initial_state(*value); };
  // With no other input, what a recurrence starts from is the input.
  if (std::erase_if(state, is_named_cache) == 0) state.clear();
  return state;
}

/// The operator that bears a node's name: its first contraction, or else its last real work.
std::unordered_map<const Node*, const Value*> principal_values(const Values& live) {
  std::unordered_map<const Node*, const Value*> principals;
  for (const Value* value : live) {
    if (value->kind != Value::Kind::result) continue;
    const Value*& principal = principals[value->node];
    if (principal == nullptr ||
        (!is_contraction(*principal) && (is_view(*principal) || !is_view(*value)))) {
      principal = value;
    }
  }
  return principals;
}

/// A single number is part of the operator, and costs no transfer.
std::optional<double> immediate(const Value& value) {
  if (value.operands.size() != 2 || !is_pointwise(value.op) || value.op == "prelu" ||
      value.operands[0]->dims != value.dims) {
    return std::nullopt;
  }
  const std::optional<double> number = value.operands[1]->scalar();
  return number && std::isfinite(*number) ? number : std::nullopt;
}

/// A single-precision number as its author wrote it: 1e-05, not 9.999999747378752e-06.
double as_written(double number) {
  if (!(std::abs(number) < std::numeric_limits<float>::max())) return number;
  const auto single = static_cast<float>(number);
  return single == number ? parse_real(fmt::format("{}", single)).value_or(number) : number;
}

/// The first axis is the batch if the inputs and the first conv agree on it. A recurrent layer
/// knows its batch, and often has time first.
Count batch_of(const Values& live, const ValueSet& state) {
  std::optional<Count> batch;
  for (const Value* value : live) {
    const bool is_input = value->kind == Value::Kind::input && !state.contains(value);
    if (is_initial_state(*value)) return value->rank() > 1 ? value->dims[0] : 1;
    if ((!is_input && value->op != "conv") || value->rank() < 2) continue;
    if (batch && value->dims[0] != *batch && value->dims[0] != 1 && is_input) return 1;
    if (!is_input) return batch && value->dims[0] % *batch == 0 ? *batch : 1;
    if (!batch) batch = value->dims[0];
  }
  return batch.value_or(1);
}

class Emitter {
 public:
  Emitter(const Values& live, const std::string& name, DefaultBits bits,
          const ModelSettings& settings)
      : builder_(name, bits.activations, bits.weights, settings),
        principals_(principal_values(live)),
        caches_(state_inputs(live)) {
    builder_.set_batch(batch_of(live, caches_));
    for (const Value* value : live) {
      if (value->kind == Value::Kind::input) add_input(*value);
    }
    for (const Value* value : live) {
      if (value->kind == Value::Kind::result) add_operator(*value);
    }
  }

  void mark_output(const Value& value, const std::string& name) {
    TensorId id = ids_.at(&value);
    if (builder_.tensor(id).producer == kNone || builder_.tensor(id).is_output) {
      id = builder_.add({.name = name, .type = "identity", .inputs = {id}});
    }
    if (is_cache(name, value.rank()) || caches_.contains(&value)) {
      builder_.mark_state(id);
    } else {
      builder_.mark_output(id);
    }
  }

  Graph finish(const std::vector<std::string>& notes) && {
    for (const std::string& note : notes) builder_.add_note(note);
    return std::move(builder_).finish(Unused::drop);
  }

 private:
  void add_input(const Value& value) {
    TensorSpec spec{.name = value.name, .shape = to_shape(value.dims), .bits = value.bits};
    if (value.initial != nullptr) spec.values = value.initial->data;
    ids_[&value] = caches_.contains(&value) ? builder_.add_state(std::move(spec))
                                            : builder_.add_input(std::move(spec));
  }

  TensorId operand_id(const Value& value) {
    const auto [entry, is_new] = ids_.try_emplace(&value);
    if (is_new) {
      TensorSpec spec{.name = value.name, .shape = to_shape(value.dims), .bits = value.bits};
      if (value.is_known()) spec.values = value.data;
      spec.steps = value.steps;
      if (std::ranges::adjacent_find(spec.values, std::not_equal_to()) == spec.values.end()) {
        if (!spec.values.empty()) spec.values = {spec.values.front()};
      }
      entry->second = builder_.add_constant(std::move(spec));
    }
    return entry->second;
  }

  void add_operator(const Value& value) {
    const Value* first = value.operands[0];
    // A cache that a step extends is still a cache.
    if (value.op == "concat" && caches_.contains(first)) caches_.insert(&value);
    if (value.op == "reshape" && to_shape(first->dims) == to_shape(value.dims)) {
      ids_[&value] = ids_.at(first);
      return;
    }
    const Node& node = *value.node;
    // Mapping files know a causal mask as the add that it stands for.
    const std::string part = value.op == "causal_mask" ? "add" : value.op;
    OperatorSpec spec{.name = principals_.at(&node) == &value ? node.name : node.name + "." + part,
                      .type = value.op,
                      .attributes = value.attributes,
                      .bits = value.bits,
                      .place = describe(node)};
    if (const std::optional<double> number = immediate(value)) {
      spec.attributes["value"] = *number;
      spec.inputs = {ids_.at(first)};
    } else {
      for (const Value* operand : value.operands) spec.inputs.push_back(operand_id(*operand));
    }
    for (auto& [key, attribute] : spec.attributes) {
      if (auto* number = std::get_if<double>(&attribute)) *number = as_written(*number);
    }
    const TensorId id = builder_.add(std::move(spec));
    ensure(builder_.tensor(id).shape == to_shape(value.dims),
           "the ONNX importer and an operator disagree about a shape");
    ids_[&value] = id;
  }

  GraphBuilder builder_;
  std::unordered_map<const Node*, const Value*> principals_;
  std::unordered_map<const Value*, TensorId> ids_;
  ValueSet caches_;
};

}  // namespace

Graph emit_graph(Draft& draft, const Values& outputs, const std::vector<Declaration>& declared,
                 const std::string& name, const WorkloadOptions& options,
                 std::optional<Count> named_batch) {
  if (std::ranges::all_of(outputs, &Value::is_constant)) {
    throw InputError("no output depends on the values of the inputs, so there is nothing to run");
  }
  const Values live = live_values(outputs);
  if (options.model.weight_group) {
    for (Value* value : live) {
      value->attributes.erase("group");
      value->attributes.erase("scale_bits");
    }
  }
  Emitter emitter(live, name, settle_bits(draft, live, options), options.model);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    if (outputs[index]->is_constant()) {
      draft.note(
          fmt::format("output {} is a constant, so it is left out", excerpt(declared[index].name)));
    } else {
      emitter.mark_output(*outputs[index], declared[index].name);
    }
  }
  Graph graph = std::move(emitter).finish(draft.notes());
  const auto state =
      std::ranges::find_if(live, [](const Value* x) { return is_initial_state(*x); });
  if (named_batch) {
    graph.batch = *named_batch;
  } else if (state == live.end()) {
    disown_mixed_batch(graph);
  } else if (is_one_of((*state)->node->type, {"Scan", "Loop"})) {
    graph.batch = batch_of_recurrence(graph, to_shape((*state)->dims));
  }
  return graph;
}

}  // namespace cimsim::onnx_import
