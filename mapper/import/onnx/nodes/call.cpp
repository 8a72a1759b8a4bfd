#include "mapper/import/onnx/nodes/call.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "mapper/graph/builder.h"

namespace cimsim::onnx_import {

bool Call::has_input(Count index) const {
  return index < input_count() && !node_->inputs[index].empty();
}

Value* Call::input(Count index) const {
  if (!has_input(index)) throw InputError(fmt::format("input {} is missing", index + 1));
  operands_read_ = std::max(operands_read_, index + 1);
  const auto found = scope_->tensors.find(node_->inputs[index]);
  if (found == scope_->tensors.end()) {
    throw InputError(fmt::format("it reads {}, which is no input, initializer or supported result",
                                 excerpt(node_->inputs[index])));
  }
  return found->second;
}

Value* Call::input(Count index, Count least, Count most) const {
  Value* value = input(index);
  if (value->rank() < least || value->rank() > most) {
    throw InputError(fmt::format(
        "{} is {}, but must have {} axes", excerpt(node_->inputs[index]), describe(value->dims),
        least == most ? std::to_string(least) : fmt::format("{} to {}", least, most)));
  }
  if (value->size() == 0) {
    throw InputError(fmt::format("{} is {}, which is empty", excerpt(node_->inputs[index]),
                                 describe(value->dims)));
  }
  return value;
}

Values Call::inputs() const {
  Values values{input(0)};
  for (Count index = 1; index < input_count(); ++index) values.push_back(input(index));
  return values;
}

const std::vector<double>& Call::known_reals(Count index) const {
  const Value* value = input(index);
  if (value->is_known()) return value->data;
  throw InputError(fmt::format(
      "the result depends on the values of {}, {}", excerpt(node_->inputs[index]),
      value->is_constant() ? "which the file does not give; put the model's external data beside it"
                           : "which vary with the model's inputs; export the model with them as "
                             "constants, or fix a scalar input with --value"));
}

std::vector<Count> Call::known_integers(Count index) const {
  std::vector<Count> integers;
  for (const double element : known_reals(index)) integers.push_back(saturate(element));
  return integers;
}

Count Call::known_integer(Count index) const {
  const std::vector<Count> integers = known_integers(index);
  if (integers.size() != 1) {
    throw InputError(excerpt(node_->inputs[index]) + " must be a single number");
  }
  return integers[0];
}

std::vector<Count> Call::integers_from(const std::string& attribute, Count index) const {
  if (has_input(index)) return known_integers(index);
  std::vector<Count> numbers = integers(attribute);
  for (Count& number : numbers) number = saturate(static_cast<double>(number));
  return numbers;
}

const NodeAttribute& Call::get(const std::string& attribute) const {
  static const NodeAttribute kAbsent;
  const auto found = node_->attributes.find(attribute);
  return found == node_->attributes.end() ? kAbsent : found->second;
}

Count Call::integer(const std::string& attribute) const {
  const std::vector<double>& numbers = get(attribute).reals;
  if (numbers.size() != 1) {
    throw InputError(fmt::format("attribute {} must be given, as one number", attribute));
  }
  return saturate(numbers[0]);
}

Count Call::integer(const std::string& attribute, Count fallback) const {
  return has(attribute) ? integer(attribute) : fallback;
}

Count Call::positive(const std::string& attribute) const {
  const Count number = integer(attribute);
  if (number < 1 || number > kMaxTensorElements) {
    throw InputError(fmt::format("{} is {}, but must be from 1 to 2^48", attribute, number));
  }
  return number;
}

bool Call::flag(const std::string& attribute, bool fallback) const {
  return has(attribute) ? integer(attribute) != 0 : fallback;
}

double Call::real(const std::string& attribute, double fallback) const {
  if (!has(attribute)) return fallback;
  integer(attribute);
  return get(attribute).reals[0];
}

std::string Call::word(const std::string& attribute,
                       const std::vector<std::string_view>& choices) const {
  const std::vector<std::string>& texts = get(attribute).texts;
  if (texts.empty() || texts[0].empty()) return std::string(choices[0]);
  if (std::ranges::find(choices, texts[0]) == choices.end()) {
    throw InputError(fmt::format("{} {} is not supported; {}", attribute, excerpt(texts[0]),
                                 suggestion(texts[0], choices)));
  }
  return texts[0];
}

void Call::assume(const std::string& text) const {
  if (draft().keeps_values()) throw InputError("its values cannot be computed: " + text);
  draft().note(text);
}

void Call::set_output(Count index, Value* value) const {
  if (index < output_count() && !node_->outputs[index].empty()) {
    scope_->tensors[node_->outputs[index]] = value;
  }
}

const Dims* Call::declared_output() const {
  const auto found = scope_->declared.find(node_->outputs.at(0));
  return found == scope_->declared.end() ? nullptr : &found->second;
}

void Call::follow_batch(const Value& x, Dims& dims) const {
  if (!x.is_constant() && x.rank() > 0 && x.dims[0] == scope_->batch && !dims.empty() &&
      dims[0] == scope_->stored_batch) {
    dims[0] = scope_->batch;
  }
}

}  // namespace cimsim::onnx_import
