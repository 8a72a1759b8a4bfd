// Scan and Loop, unrolled. All steps share their weights, since translate.cpp makes a constant
// once.

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "common/text.h"
#include "mapper/graph/specs.h"
#include "mapper/import/onnx/nodes/translators.h"
#include "mapper/import/onnx/prepare.h"
#include "mapper/import/onnx/subgraph.h"

namespace cimsim::onnx_import {
namespace {

/// Nested loops over constants make no operators, and would otherwise never end.
constexpr Count kMaxUnrolledNodes = kMaxOperators / 2;

/// Counters and flags steer the loop, and must stay constants. Quantised data is narrower.
bool is_data(const Value& value) {
  return value.type.kind == ElementType::Kind::real ||
         (value.type.kind == ElementType::Kind::integer && value.type.bits < 32);
}

/// What both kinds of loop do: carry states from step to step, and collect the other results.
class Unroller {
 public:
  /// The states are the node's operands from `first_operand`, and the graph's inputs from there.
  /// Its outputs have them from `first_result`.
  Unroller(const Call& call, Count first_operand, Count states, Count first_result)
      : call_(&call), graph_(call, "body"), first_(first_operand), first_result_(first_result) {
    const Body& body = graph_.body();
    if (states < 0 || std::ssize(body.inputs) < call.input_count() ||
        std::ssize(body.outputs) < first_result + states) {
      throw InputError("its operands do not match the inputs and outputs of its body");
    }
    for (Count index = 0; index < states; ++index)
      states_.push_back(look_up(call.scope(), call.node().inputs[first_ + index]));
    collected_.resize(body.outputs.size() - first_result - states);
    ++call.scope().open_loops;
  }
  ~Unroller() { --call_->scope().open_loops; }
  Unroller(const Unroller&) = delete;
  Unroller& operator=(const Unroller&) = delete;

  /// Those that will depend on the inputs after some steps.
  void read_constant_states(const Values& scanned) {
    const std::unordered_set<std::string> varying = varying_inputs(scanned);
    for (Count index = 0; index < std::ssize(states_); ++index) {
      Value*& state = states_[index].tensor;
      if (state == nullptr || !state->is_constant() || !is_data(*state) ||
          !varying.contains(input_name(index))) {
        continue;
      }
      state = initial_state(*call_, state, state->type);
    }
  }

  /// The graph's inputs are `before`, the states and `after`. Returns its outputs before the
  /// states.
  Values step(const Values& before, const Values& after) {
    if (++steps_ > kMaxSteps) throw InputError(too_many_steps());
    const Count nodes = call_->scope().unrolled_nodes++;
    const Count operators = call_->draft().operator_count();
    std::vector<Named> inputs;
    inputs.reserve(before.size() + states_.size() + after.size());
    for (Value* value : before) inputs.push_back({value});
    for (Named& state : states_) inputs.push_back(std::move(state));
    for (Value* value : after) inputs.push_back({value});
    std::vector<Named> outputs = graph_.run(std::move(inputs));
    auto output = outputs.begin();
    Values leading(first_result_);
    for (Value*& value : leading) value = tensor_of(*output++);
    for (Named& state : states_) state = std::move(*output++);
    for (Values& results : collected_) results.push_back(tensor_of(*output++));
    step_nodes_ = call_->scope().unrolled_nodes - nodes;
    step_operators_ = call_->draft().operator_count() - operators;
    expect_steps(0);
    return leading;
  }

  /// Refuses at once a loop that would pass a limit with this many more steps like the last.
  void expect_steps(Count more) const {
    if (more > kMaxSteps - steps_) throw InputError(too_many_steps());
    call_->draft().expect_operators(step_operators_ * more);
    if (call_->scope().unrolled_nodes + step_nodes_ * more > kMaxUnrolledNodes)
      throw InputError("unrolled, the model's loops exceed the limit of 500,000 nodes");
  }

  /// The last states, and then each collected result, stacked along a new axis.
  std::vector<Named> finish(Axes axes, Dims reversed) {
    axes.resize(collected_.size());
    reversed.resize(collected_.size());
    std::vector<Named> outputs = std::move(states_);
    for (std::size_t index = 0; index < collected_.size(); ++index) {
      if (reversed[index] != 0) std::ranges::reverse(collected_[index]);
      outputs.push_back({stacked(collected_[index], axes[index])});
    }
    return outputs;
  }

 private:
  static std::string too_many_steps() {
    return fmt::format("its steps exceed the limit of {} that are unrolled", kMaxSteps);
  }

  static Value* tensor_of(const Named& named) {
    if (named.tensor == nullptr) throw InputError("its body gives a sequence in a tensor's place");
    return named.tensor;
  }

  const std::string& input_name(Count state) const {
    return graph_.body().inputs[first_ + state].name;
  }

  /// The graph's tensors that depend on the model's inputs in some step.
  std::unordered_set<std::string> varying_inputs(const Values& scanned) const {
    const Scope& scope = call_->scope();
    const Body& body = graph_.body();
    std::unordered_set<std::string> varying;
    for (const std::string& name : outer_tensors_read(body)) {
      const auto found = scope.tensors.find(name);
      if (found == scope.tensors.end() || !found->second->is_constant()) varying.insert(name);
    }
    const Count states = std::ssize(states_);
    for (Count index = 0; index < states + std::ssize(scanned); ++index) {
      const Value* given = index < states ? states_[index].tensor : scanned[index - states];
      if (given == nullptr || !given->is_constant()) varying.insert(input_name(index));
    }
    for (std::size_t known = 0; known != varying.size();) {
      add_dependants(body, varying);
      known = varying.size();
      for (Count index = 0; index < states; ++index) {
        if (varying.contains(body.outputs[first_result_ + index].name))
          varying.insert(input_name(index));
      }
    }
    return varying;
  }

  Value* stacked(Values parts, Count axis) const {
    Draft& draft = call_->draft();
    if (parts.empty()) return draft.constant(Dims{0});
    axis = resolve_axis(axis, parts[0]->rank() + 1);
    for (Value*& piece : parts) piece = unsqueeze(draft, piece, axis);
    return concat(draft, parts, axis);
  }

  const Call* call_;
  Subgraph graph_;
  Count first_;
  Count first_result_;
  std::vector<Named> states_;
  std::vector<Values> collected_;
  Count steps_ = 0;
  Count step_nodes_ = 0;
  Count step_operators_ = 0;
};

/// The most steps that a Loop may take. Exporters write a huge number where a condition ends it.
std::optional<Count> step_limit(const Call& call) {
  if (!call.has_input(0)) return std::nullopt;
  if (call.input(0)->is_constant()) return call.known_integer(0);
  throw InputError(fmt::format(
      "its count {} depends on the inputs; fix the input that gives it with --value NAME=NUMBER",
      excerpt(call.node().inputs[0])));
}

/// A condition that depends on the data is taken to hold, if a count ends the loop.
bool goes_on(const Call& call, Value* condition, std::optional<Count> limit) {
  if (const std::optional<double> known = condition->scalar()) return *known != 0;
  if (!limit || *limit > kMaxSteps) {
    throw InputError(
        "only the data decides when it ends; give it a constant count, or fix the input that it "
        "tests with --value NAME=NUMBER");
  }
  call.scope().conditions.push_back(condition);
  call.assume(
      fmt::format("{} may end early, and is taken at all {} steps", describe(call.node()), *limit));
  return true;
}

}  // namespace

std::vector<Named> unroll_scan(const Call& call) {
  if (call.opset() < 9) throw InputError("a Scan needs opset 9 or later; export the model again");
  Draft& draft = call.draft();
  const Count count = call.positive("num_scan_inputs");
  const Count states = call.input_count() - count;
  Values scanned;
  for (Count index = std::max<Count>(states, 0); index < call.input_count(); ++index)
    scanned.push_back(call.input(index, 1));
  Unroller loop(call, 0, states, 0);
  Axes axes = call.integers("scan_input_axes");
  Dims reversed = call.integers("scan_input_directions");
  axes.resize(count);
  reversed.resize(count);
  const Count steps = scanned[0]->dims[resolve_axis(axes[0], scanned[0]->rank())];
  for (Count index = 0; index < count; ++index) {
    if (scanned[index]->dims[resolve_axis(axes[index], scanned[index]->rank())] != steps)
      throw InputError("the tensors that it scans differ in length");
  }
  loop.read_constant_states(scanned);
  for (Count done = 0; done < steps; ++done) {
    loop.expect_steps(steps - done);
    Values pieces(count);
    for (Count index = 0; index < count; ++index) {
      const auto time = static_cast<double>(reversed[index] != 0 ? steps - 1 - done : done);
      pieces[index] = gather(draft, scanned[index], draft.filled({}, time, kInt64), axes[index]);
    }
    loop.step({}, pieces);
  }
  return loop.finish(call.integers("scan_output_axes"), call.integers("scan_output_directions"));
}

std::vector<Named> unroll_loop(const Call& call) {
  constexpr Count kFirstState = 2;
  Draft& draft = call.draft();
  const std::optional<Count> limit = step_limit(call);
  const bool is_conditional = call.has_input(1);
  if (!limit && !is_conditional) throw InputError("it has neither a count nor a condition");
  Value* holds = draft.filled({}, 1, kBoolean);
  Value* condition = is_conditional ? call.input(1) : holds;
  Unroller loop(call, kFirstState, std::max<Count>(call.input_count() - kFirstState, 0), 1);
  loop.read_constant_states({});
  for (Count done = 0; (!limit || done < *limit) && goes_on(call, condition, limit); ++done) {
    Value* next = loop.step({draft.filled({}, static_cast<double>(done), kInt64), holds}, {})[0];
    if (!is_conditional) next = holds;
    // Only a condition that is worked out anew in each step can end the loop before its count.
    if (limit && (next == condition || (!next->is_constant() && *limit <= kMaxSteps)))
      loop.expect_steps(*limit - done - 1);
    condition = next;
  }
  return loop.finish({}, {});
}

}  // namespace cimsim::onnx_import
