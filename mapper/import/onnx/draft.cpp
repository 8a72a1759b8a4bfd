#include "mapper/import/onnx/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "mapper/graph/builder.h"

namespace cimsim::onnx_import {
namespace {

/// Past this many folded elements in a model, only lists as short as shapes are still folded.
constexpr Count kFoldingBudget = Count{1} << 25;
constexpr Count kBudgetWithValues = 4 * kMaxValuedElements;
constexpr Count kAlwaysFolded = 64;
constexpr Count kMaxValues = 8 * kMaxOperators;
/// Shape computations may pass through more axes than a tensor of the graph has.
constexpr Count kMaxConstantRank = 32;

bool all_constant(const Values& operands) {
  return std::ranges::all_of(operands, &Value::is_constant);
}

bool makes_image(const Value& value) {
  if (is_one_of(value.op, {"conv", "conv_transpose", "maxpool", "avgpool", "global_avgpool",
                           "global_maxpool", "lrn", "depth_to_space", "space_to_depth"})) {
    return true;
  }
  if (is_contraction(value) || is_one_of(value.op, {"reshape", "transpose", "relayout"})) {
    return false;
  }
  return std::ranges::any_of(value.operands, [&](const Value* operand) {
    return operand->is_image && operand->rank() == value.rank();
  });
}

Shape inferred_shape(const std::string& op, const Values& operands, const Attributes& attributes) {
  GraphBuilder trial("");
  OperatorSpec spec{.type = op, .attributes = attributes};
  for (const Value* operand : operands) {
    TensorSpec tensor{.name = operand->name.empty() ? "its input" : operand->name,
                      .shape = to_shape(operand->dims)};
    const bool is_data = spec.inputs.empty() || !operand->is_constant();
    spec.inputs.push_back(is_data ? trial.add_input(std::move(tensor))
                                  : trial.add_constant(std::move(tensor)));
  }
  try {
    return trial.tensor(trial.add(std::move(spec))).shape;
  } catch (const InputError& error) {
    // The node's name takes the place of the trial operator's.
    const std::string place = op + " '': ";
    const std::string problem = error.what();
    throw InputError(problem.substr(problem.starts_with(place) ? place.size() : 0));
  }
}

}  // namespace

bool Value::is_known() const {
  return is_constant() && std::ssize(data) == size() &&
         std::ranges::none_of(data, [](double element) { return std::isnan(element); });
}

std::optional<double> Value::scalar() const {
  return data.size() == 1 && is_known() ? std::optional(data[0]) : std::nullopt;
}

const std::vector<Count>& Value::list(const std::string& key) const {
  return std::get<std::vector<Count>>(attributes.at(key));
}

Count Value::integer(const std::string& key) const { return std::get<Count>(attributes.at(key)); }

double Value::real(const std::string& key, double fallback) const {
  const auto found = attributes.find(key);
  return found == attributes.end() ? fallback : std::get<double>(found->second);
}

Value* Draft::add(Value value) {
  element_count(value.dims);
  if (value.rank() > (value.is_constant() ? kMaxConstantRank : kMaxRank)) to_shape(value.dims);
  if (std::ssize(values_) == kMaxValues) throw InputError(kTooManyOperators);
  value.node = node_;
  value.serial = std::ssize(values_);
  return &values_.emplace_back(std::move(value));
}

Value* Draft::input(std::string name, Dims dims, ElementType type) {
  // An empty input, such as the cache before the first token, has nothing to read.
  if (element_count(dims) == 0) return constant(std::move(dims), {}, type);
  Value* value = add(
      {.kind = Value::Kind::input, .dims = std::move(dims), .type = type, .name = std::move(name)});
  if (type.is_quantised()) value->bits = type.bits;
  return value;
}

Value* Draft::constant(Dims dims, std::vector<double> data, ElementType type) {
  folded_elements_ += std::ssize(data);
  return add({.kind = Value::Kind::constant,
              .dims = std::move(dims),
              .type = type,
              .name = node_ != nullptr ? node_->name + ".constant" : "constant",
              .data = std::move(data)});
}

Value* Draft::constant(const StoredTensor& tensor) {
  Value* value = constant(tensor.dims, tensor.values, ElementType::from_code(tensor.type_code));
  folded_elements_ -= std::ssize(tensor.values);
  if (!tensor.name.empty()) value->name = tensor.name;
  if (value->type.is_quantised()) value->bits = value->type.bits;
  return value;
}

Value* Draft::integers(const std::vector<Count>& values) {
  return constant({std::ssize(values)}, {values.begin(), values.end()}, kInt64);
}

Value* Draft::filled(const Dims& dims, double value, ElementType type) {
  return constant(dims, std::vector<double>(can_fold(dims) ? element_count(dims) : 0, value), type);
}

bool Draft::can_fold(const Dims& dims) const {
  const Count budget = keeps_values() ? kBudgetWithValues : kFoldingBudget;
  return element_count(dims) <=
         (folded_elements_ < budget ? most_known_elements(kept_) : kAlwaysFolded);
}

void Draft::fill(Value* constant, std::vector<double> data) {
  folded_elements_ += std::ssize(data);
  constant->data = std::move(data);
}

Value* Draft::apply(std::string op, Values operands, Attributes attributes, Dims dims) {
  const Value& first = *operands.at(0);
  if (all_constant(operands) || element_count(dims) == 0) {
    Value* folded = constant(std::move(dims), {}, first.type);
    folded->bits = first.bits;
    folded->steps = first.steps;
    if (first.size() > 1) folded->name = first.name;
    return folded;
  }
  for (const Value* operand : operands) {
    if (operand->size() == 0) {
      throw InputError(fmt::format("an operand of shape {} is empty", describe(operand->dims)));
    }
  }
  Value value{.dims = std::move(dims),
              .type = first.type,
              .op = std::move(op),
              .operands = std::move(operands),
              .attributes = std::move(attributes)};
  value.is_image = makes_image(value);
  ++operators_;
  return add(std::move(value));
}

Value* Draft::apply(std::string op, Values operands, Attributes attributes) {
  const Shape shape = inferred_shape(op, operands, attributes);
  return apply(std::move(op), std::move(operands), std::move(attributes),
               {shape.begin(), shape.end()});
}

Value* Draft::reapply(const Value& source, Values operands) {
  Value* value = apply(source.op, std::move(operands), source.attributes, source.dims);
  value->type = source.type;
  return value;
}

void Draft::expect_operators(Count more) const {
  if (more > kMaxOperators - operators_) throw InputError(kTooManyOperators);
}

void Draft::note(std::string text) {
  if (std::ranges::find(notes_, text) == notes_.end()) notes_.push_back(std::move(text));
}

Values live_values(std::span<Value* const> results) {
  Values live;
  std::unordered_set<const Value*> seen;
  Values stack(results.begin(), results.end());
  while (!stack.empty()) {
    Value* value = stack.back();
    stack.pop_back();
    if (!seen.insert(value).second) continue;
    live.push_back(value);
    stack.insert(stack.end(), value->operands.begin(), value->operands.end());
  }
  std::ranges::sort(live, {}, &Value::serial);
  return live;
}

void state_bits(Value* value, Count bits) { value->bits = std::max(value->bits.value_or(0), bits); }

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool is_contraction(const Value& value) {
  return is_one_of(value.op, {"conv", "conv_transpose", "linear", "matmul"});
}

bool is_view(const Value& value) {
  return is_one_of(value.op, {"reshape", "transpose", "slice", "concat", "identity"});
}

}  // namespace cimsim::onnx_import
