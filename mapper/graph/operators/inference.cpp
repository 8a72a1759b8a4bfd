#include "mapper/graph/operators/inference.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text.h"
#include "mapper/graph/operators/types.h"

namespace cimsim {

Inference::Inference(const Graph& graph, const OperatorSpec& spec) : graph_(&graph), spec_(&spec) {
  const OperatorType* type = find_operator_type(spec.type);
  if (type == nullptr) fail("there is no such type of operator");
  for (const auto& [name, value] : spec.attributes) {
    if (std::ranges::find(type->attributes, name) == type->attributes.end()) {
      fail(fmt::format("{} is not one of its attributes", excerpt(name)));
    }
  }
  op.type = type->name;
  op.kind = type->kind;
  op.vector_operations = type->vector_operations;
  for (const TensorId id : spec.inputs) {
    const Tensor& tensor = graph.tensor(id);
    operands.push_back({.id = id, .shape = tensor.shape, .is_constant = tensor.is_constant()});
  }
  expect_operands(1, kMany);
  if (std::ranges::all_of(operands, &Operand::is_constant)) {
    fail("all its operands are constants; declare its result as a constant instead");
  }
  try {
    type->infer(*this);
    if (type->expand != nullptr) return;
    check_result();
  } catch (const OverflowError& error) {
    fail(error.what());
  }
  if (op.whole_axes.rank() == 0) op.whole_axes = PerAxis<bool>(output.rank(), false);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].is_table) simplify_unit_axes(op.access[i], operands[i].shape, output);
  }
}

void Inference::fail(const std::string& problem) const {
  throw InputError(spec_->place,
                   fmt::format("{} {}: {}", spec_->type, excerpt(spec_->name), problem));
}

void Inference::check_result() const {
  if (const auto problem = shape_problem(output)) fail("its result " + *problem);
  for (const Operand& each : operands) {
    if (const auto problem = shape_problem(each.shape)) fail("its " + each.suffix + " " + *problem);
  }
  for (const auto& [name, value] : spec_->attributes) {
    if (!op.attributes.contains(name)) fail(name + " has no effect here; leave it out");
  }
  checked_add(macs(op), checked_mul(elements(output), op.vector_operations));
  ensure(op.access.size() == operands.size(), "an operand has no region function");
}

void Inference::expect_operands(int least, int most) const {
  if (operand_count() >= least && operand_count() <= most) return;
  std::string expected = std::to_string(least);
  if (most != least) expected += most == kMany ? " or more" : fmt::format(" to {}", most);
  fail(
      fmt::format("takes {} input{}, but has {}", expected, most == 1 ? "" : "s", operand_count()));
}

void Inference::expect_spatial_axes(int least, int most) const {
  const int spatial = shape(0).rank() - 2;
  if (spatial >= least && spatial <= most) return;
  fail(fmt::format("its input is {}, but must be N, C and {} spatial axes", to_string(shape(0)),
                   least == most ? std::to_string(least) : fmt::format("{} to {}", least, most)));
}

void Inference::own_operand(int index, const Shape& expected, TensorRole role,
                            const std::string& suffix) {
  if (index == operand_count()) operands.push_back({.shape = expected});
  if (shape(index) != expected) {
    fail(fmt::format("its {} is {}, but must be {} for an input of {}", suffix,
                     to_string(shape(index)), to_string(expected), to_string(shape(0))));
  }
  operand(index).role = role;
  operand(index).suffix = suffix;
}

const Attribute& Inference::required(const std::string& name) const {
  const auto found = spec_->attributes.find(name);
  if (found == spec_->attributes.end()) fail(name + " is missing");
  return found->second;
}

bool Inference::has_word(std::string_view name) const {
  return has(name) && std::holds_alternative<std::string>(spec_->attributes.find(name)->second);
}

std::vector<Count> Inference::integers(const std::string& name) {
  const Attribute& value = required(name);
  std::vector<Count> numbers;
  if (const auto* one = std::get_if<Count>(&value)) numbers = {*one};
  if (const auto* many = std::get_if<std::vector<Count>>(&value)) numbers = *many;
  if (numbers.empty()) fail(name + " must be one or more whole numbers");
  for (const Count number : numbers) {
    if (number > kMaxTensorElements || number < -kMaxTensorElements) {
      fail(fmt::format("{} is {}, beyond the limit of 2^48", name, number));
    }
  }
  record(name, numbers);
  return numbers;
}

Count Inference::integer(const std::string& name, Count least, std::optional<Count> fallback) {
  const std::vector<Count> numbers =
      fallback && !has(name) ? std::vector{*fallback} : integers(name);
  if (numbers.size() != 1) fail(name + " must be one number, not a list");
  if (numbers[0] < least) {
    fail(fmt::format("{} is {}, but must be at least {}", name, numbers[0], least));
  }
  op.attributes[name] = numbers[0];
  return numbers[0];
}

bool Inference::flag(const std::string& name, bool fallback) {
  const Count value = integer(name, 0, fallback ? 1 : 0);
  if (value > 1) fail(fmt::format("{} is {}, but must be true or false", name, value));
  return value == 1;
}

std::vector<double> Inference::reals(const std::string& name, int count) {
  const Attribute& value = required(name);
  std::vector<double> numbers;
  if (const auto* one = std::get_if<double>(&value)) {
    numbers = {*one};
  } else if (const auto* many = std::get_if<std::vector<double>>(&value)) {
    numbers = *many;
  } else {
    for (const Count number : integers(name)) numbers.push_back(static_cast<double>(number));
  }
  if (numbers.size() == 1) numbers.resize(static_cast<std::size_t>(count), double{numbers[0]});
  if (std::ssize(numbers) != count) {
    fail(fmt::format("{} has {} numbers, but takes {}", name, numbers.size(), count));
  }
  if (std::ranges::any_of(numbers, [](double x) { return std::isnan(x); })) {
    fail(name + " is not a number");
  }
  op.attributes[name] = numbers;
  return numbers;
}

double Inference::real(const std::string& name, std::optional<double> fallback) {
  const double value = fallback && !has(name) ? *fallback : reals(name, 1)[0];
  op.attributes[name] = value;
  return value;
}

std::string Inference::word(const std::string& name, const std::vector<std::string_view>& choices) {
  std::string value(choices.front());
  if (has(name)) {
    value = has_word(name) ? lower_case(std::get<std::string>(required(name))) : "";
    if (std::ranges::find(choices, value) == choices.end()) {
      fail(fmt::format("{} is {}; {}", name, excerpt(value), suggestion(value, choices)));
    }
  }
  op.attributes[name] = value;
  return value;
}

void Inference::sparsity() {
  if (!has("sparsity")) return;
  const std::string text = has_word("sparsity") ? std::get<std::string>(required("sparsity")) : "";
  const std::optional<Sparsity> pattern = parse_sparsity(text);
  if (!pattern) fail(fmt::format("sparsity is {}, but must be {}", excerpt(text), kSparsityForm));
  op.attributes["sparsity"] = pattern->text();
}

Counts Inference::per_axis(const std::string& name, int count, Count least,
                           const std::optional<Counts>& fallback) {
  if (fallback && !has(name)) {
    record(name, *fallback);
    return *fallback;
  }
  const std::vector<Count> numbers = integers(name);
  if (numbers.size() != 1 && std::ssize(numbers) != count) {
    fail(fmt::format("{} has {} numbers; give one, or one for each of {} axes", name,
                     numbers.size(), count));
  }
  const Counts values = numbers.size() == 1 ? Counts(count, numbers[0]) : to_shape(numbers);
  for (const Count value : values) {
    if (value < least) fail(fmt::format("{} is {}, but must be at least {}", name, value, least));
  }
  record(name, values);
  return values;
}

int Inference::checked_axis(const std::string& name, Count axis, int rank) const {
  if (axis < -rank || axis >= rank) {
    fail(fmt::format("{} is {}, but must be from {} to {} for an input of {}", name, axis, -rank,
                     rank - 1, to_string(shape(0))));
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

int Inference::axis(const std::string& name, int rank, Count fallback) {
  const int index = checked_axis(name, integer(name, -kMaxTensorElements, fallback), rank);
  op.attributes[name] = Count{index};
  return index;
}

PerAxis<int> Inference::axes(const std::string& name, int rank,
                             const std::optional<std::vector<Count>>& fallback) {
  PerAxis<int> list;
  for (const Count number : fallback && !has(name) ? *fallback : integers(name)) {
    const int index = checked_axis(name, number, rank);
    if (std::ranges::count(list, index) > 0) {
      fail(fmt::format("{} names axis {} twice", name, index));
    }
    list.push_back(index);
  }
  record(name, list);
  return list;
}

Shape Inference::to_shape(const std::vector<Count>& extents) const {
  if (std::ssize(extents) > kMaxRank) {
    fail(fmt::format("a tensor would have {} axes; the limit is {}", extents.size(), kMaxRank));
  }
  Shape result;
  for (const Count extent : extents) result.push_back(extent);
  return result;
}

void simplify_unit_axes(Access& access, const Shape& operand, const Shape& output) {
  for (int index = 0; index < operand.rank(); ++index) {
    AxisMap& map = access[index];
    if (operand[index] != 1 || map.source == AxisMap::kFixed) continue;
    const Count end = map.source == AxisMap::kReduction ? 1 : output[map.source];
    if (!map.needs({0, 1}, 1).empty() && !map.needs({end - 1, end}, 1).empty())
      map = AxisMap::all(1);
  }
}

Access identity_access(int rank) {
  Access access;
  for (int axis = 0; axis < rank; ++axis) access.push_back(AxisMap::follows(axis));
  return access;
}

Access broadcast_access(const Shape& operand, const Shape& output) {
  Access access;
  for (int axis = 0; axis < operand.rank(); ++axis) {
    access.push_back(operand[axis] == 1 ? AxisMap::all(1)
                                        : AxisMap::follows(axis + output.rank() - operand.rank()));
  }
  return access;
}

std::optional<Shape> broadcast(const Shape& a, const Shape& b) {
  Shape result = a.rank() >= b.rank() ? a : b;
  const Shape& shorter = a.rank() >= b.rank() ? b : a;
  for (int axis = 0; axis < shorter.rank(); ++axis) {
    Count& extent = result[axis + result.rank() - shorter.rank()];
    if (extent == 1) extent = shorter[axis];
    if (shorter[axis] != 1 && shorter[axis] != extent) return std::nullopt;
  }
  return result;
}

std::optional<std::string> shape_problem(const Shape& shape) {
  Count total = 1;
  for (const Count extent : shape) {
    if (extent < 1)
      return fmt::format("is {}, but every extent must be at least 1", to_string(shape));
    if (extent > kMaxTensorElements / total) {
      return fmt::format("is {}, beyond the limit of 2^48 elements", to_string(shape));
    }
    total *= extent;
  }
  return std::nullopt;
}

}  // namespace cimsim
