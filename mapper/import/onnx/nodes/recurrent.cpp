// Recurrent layers, unrolled over time. All steps share their weights.

#include <fmt/core.h>

#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

/// Both are batch × hidden. Only an LSTM has a cell.
struct Memory {
  Value* hidden = nullptr;
  Value* cell = nullptr;
};

/// One direction of a layer.
class Cell {
 public:
  Cell(const Call& call, Count direction)
      : call_(&call), draft_(&call.draft()), direction_(direction) {
    recurrence_ = own(call.input(2, 3, 3), 0);
    if (call.has_input(3)) biases_ = split(*draft_, own(call.input(3, 2, 2), 0), 0, 2);
    if (type() == "LSTM" && call.has_input(7)) {
      peepholes_ = split(*draft_, own(call.input(7, 2, 2), 0), 0, 3);
    }
    if (type() == "GRU" && !call.flag("linear_before_reset")) {
      gate_rows_ = rows(recurrence_, 0, 2, 0);
      candidate_rows_ = rows(recurrence_, 2, 1, 0);
    }
  }

  Memory initial(Count batch) const {
    const auto given = [&](Count index) {
      if (call_->has_input(index))
        return own(call_->input(index, 3, 3), call_->flag("layout") ? 1 : 0);
      return draft_->filled({batch, size()}, 0);
    };
    return {given(5), type() == "LSTM" ? given(6) : nullptr};
  }

  /// The input's share of every step's gates, in one product.
  Value* project(Value* x) const {
    Value* bias = biases_[0];
    if (bias != nullptr && !keeps_biases_apart()) bias = add(*draft_, bias, biases_[1]);
    return linear(*draft_, x, own(call_->input(1, 3, 3), 0), bias);
  }

  Memory step(Value* projected, const Memory& last) const {
    if (type() == "LSTM") return lstm(projected, last);
    if (type() == "GRU") return {gru(projected, last.hidden)};
    return {activate(0, "Tanh", add(*draft_, projected, recur(last.hidden, recurrence_)))};
  }

 private:
  const std::string& type() const { return call_->node().type; }
  Count size() const { return recurrence_->dims[1]; }
  bool keeps_biases_apart() const { return type() == "GRU" && gate_rows_ == nullptr; }

  Value* own(Value* both, Count axis) const {
    return gather(*draft_, both, draft_->filled({}, static_cast<double>(direction_), kInt64), axis);
  }

  Value* rows(Value* gates, Count first, Count count, Count axis = 1) const {
    return slice(*draft_, gates, axis, {first * size(), count * size(), 1});
  }

  Value* recur(Value* hidden, Value* weight) const {
    return linear(*draft_, hidden, weight, keeps_biases_apart() ? biases_[1] : nullptr);
  }

  Value* activate(Count position, const std::string& fallback, Value* x) const {
    const NodeAttribute& names = call_->get("activations");
    const Count each = std::ssize(names.texts) / call_->input(1)->dims[0];
    const Count index = direction_ * each + position;
    std::vector<double> parameters;
    for (const char* key : {"activation_alpha", "activation_beta"}) {
      const std::vector<double>& given = call_->get(key).reals;
      if (index < std::ssize(given)) parameters.push_back(given[index]);
    }
    if (call_->has("clip")) {
      const double limit = call_->real("clip", 0);
      x = named_activation(*draft_, "Clip", x, {-limit, limit});
    }
    return named_activation(*draft_, position < each ? names.texts[index] : fallback, x,
                            parameters);
  }

  Memory lstm(Value* projected, const Memory& last) const {
    Draft& draft = *draft_;
    Value* sums = add(draft, projected, recur(last.hidden, recurrence_));
    Value* shared = peepholes_.empty() ? activate(0, "Sigmoid", rows(sums, 0, 3)) : nullptr;
    const auto gate = [&](Count index, Value* cell) {
      if (shared != nullptr) return rows(shared, index, 1);
      Value* peeped = multiply(draft, cell, peepholes_[index]);
      return activate(0, "Sigmoid", add(draft, rows(sums, index, 1), peeped));
    };
    Value* input = gate(0, last.cell);
    Value* forget = call_->flag("input_forget") ? pointwise(draft, "sub", {draft.number(1), input})
                                                : gate(2, last.cell);
    Value* written = multiply(draft, input, activate(1, "Tanh", rows(sums, 3, 1)));
    Value* cell = add(draft, written, multiply(draft, forget, last.cell));
    Value* output = gate(1, cell);
    return {multiply(draft, output, activate(2, "Tanh", cell)), cell};
  }

  Value* gru(Value* projected, Value* hidden) const {
    Draft& draft = *draft_;
    Value* recurred = recur(hidden, keeps_biases_apart() ? recurrence_ : gate_rows_);
    Value* recurred_gates = rows(recurred, 0, 2);
    Value* gates = activate(0, "Sigmoid", add(draft, rows(projected, 0, 2), recurred_gates));
    Value* reset = rows(gates, 1, 1);
    Value* recalled = keeps_biases_apart() ? multiply(draft, reset, rows(recurred, 2, 1))
                                           : recur(multiply(draft, reset, hidden), candidate_rows_);
    Value* candidate = activate(1, "Tanh", add(draft, rows(projected, 2, 1), recalled));
    Value* change = pointwise(draft, "sub", {hidden, candidate});
    return add(draft, candidate, multiply(draft, rows(gates, 0, 1), change));
  }

  const Call* call_;
  Draft* draft_;
  Count direction_;
  Value* recurrence_ = nullptr;
  Value* gate_rows_ = nullptr;
  Value* candidate_rows_ = nullptr;
  Values biases_{nullptr, nullptr};  ///< of the input's product and of the recurrent one
  Values peepholes_;
};

/// Each direction's results, with an axis of extent 1 along which they are joined.
struct Results {
  Values sequences;
  Values hidden;
  Values cells;
};

void run_direction(const Call& call, Value* x, Count direction, bool backwards, Results& results) {
  Draft& draft = call.draft();
  const Count steps = x->dims[0];
  const Count batch = x->dims[1];
  const Cell cell(call, direction);
  Value* projected = cell.project(x);
  Memory memory = cell.initial(batch);
  if (memory.hidden->is_constant() && !x->is_constant())
    memory.hidden = initial_state(call, memory.hidden, {});
  const Count size = memory.hidden->dims[1];
  const Count later_steps = direction + 1 < call.input(1)->dims[0] ? steps : 0;
  Values sequence(steps);
  for (Count done = 0; done < steps; ++done) {
    const Count time = backwards ? steps - 1 - done : done;
    const Count before = draft.operator_count();
    Value* now = slice(draft, projected, 0, {time, 1, 1});
    memory = cell.step(reshape(draft, now, {batch, projected->dims[2]}), memory);
    sequence[time] = reshape(draft, memory.hidden, {1, 1, batch, size});
    draft.expect_operators((draft.operator_count() - before) * (steps + later_steps - 1 - done));
  }
  results.sequences.push_back(concat(draft, sequence, 0));
  results.hidden.push_back(reshape(draft, memory.hidden, {1, batch, size}));
  if (memory.cell != nullptr)
    results.cells.push_back(reshape(draft, memory.cell, {1, batch, size}));
}

Value* recurrent_layer(const Call& call) {
  Draft& draft = call.draft();
  const bool batch_first = call.flag("layout");
  const Axes swap = batch_first ? Axes{1, 0, 2} : Axes{0, 1, 2};
  Value* x = transpose(draft, call.input(0, 3, 3), swap);
  if (x->dims[0] > kMaxSteps) {
    throw InputError(fmt::format("it has {} time steps, past the limit of {} that are unrolled",
                                 x->dims[0], kMaxSteps));
  }
  if (call.has_input(4)) draft.note("recurrent layers run every sequence at its full length");
  const std::string direction = call.word("direction", {"forward", "reverse", "bidirectional"});
  Results results;
  run_direction(call, x, 0, direction == "reverse", results);
  if (direction == "bidirectional") run_direction(call, x, 1, true, results);
  call.set_output(1, transpose(draft, concat(draft, results.hidden, 0), swap));
  if (!results.cells.empty()) {
    call.set_output(2, transpose(draft, concat(draft, results.cells, 0), swap));
  }
  Value* sequences = concat(draft, results.sequences, 1);
  return batch_first ? transpose(draft, sequences, {2, 0, 1, 3}) : sequences;
}

}  // namespace

Value* initial_state(const Call& call, const Value* constant, ElementType type) {
  Value* state = call.draft().input(call.node().name + ".initial_state", constant->dims, type);
  if (call.draft().keeps_values()) state->initial = constant;
  return state;
}

Translators recurrent_translators() {
  return {{"LSTM", {recurrent_layer}}, {"GRU", {recurrent_layer}}, {"RNN", {recurrent_layer}}};
}

}  // namespace cimsim::onnx_import
