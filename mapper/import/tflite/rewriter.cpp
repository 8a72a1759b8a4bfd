#include "mapper/import/tflite/rewriter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text.h"
#include "common/text_file.h"

namespace cimsim::tflite {
namespace {

constexpr Count kFloatCode = 1;
constexpr Count kInt64Code = 7;
/// A few operators with long lists of operands could otherwise fill the memory.
constexpr std::size_t kMostNodes = 300'000;

}  // namespace

NodeAttribute whole(std::vector<Count> numbers) {
  std::vector<double> reals(numbers.begin(), numbers.end());
  return {.integers = std::move(numbers), .reals = std::move(reals)};
}

NodeAttribute real(double number) { return {.reals = {number}}; }

NodeAttribute word(std::string text) { return {.texts = {std::move(text)}}; }

std::string short_name(const FileTensor& tensor) {
  constexpr std::size_t kLongest = 200;
  return valid_utf8(tensor.name.substr(0, std::min(tensor.name.find(';', 1), kLongest)));
}

// The file's tensors have no name of this form, since ":=" is taken out of theirs.
std::string NodeWriter::fresh_name() {
  const std::size_t made = model_->graph.nodes.size() + model_->graph.initializers.size();
  if (made > kMostNodes)
    throw InputError("the model exceeds the limit of 300,000 ONNX nodes and constants");
  return fmt::format("{}:={}", name_, made);
}

Names NodeWriter::nodes(const std::string& type, Names inputs, NodeAttributes attributes,
                        Count outputs) {
  const bool is_principal = !std::exchange(name_is_taken_, true);
  const std::string stem = fresh_name();
  Names results(outputs);
  for (Count at = 0; at < outputs; ++at) results[at] = fmt::format("{}.{}", stem, at);
  model_->graph.nodes.push_back({.name = is_principal ? name_ : name_ + "." + lower_case(type),
                                 .type = type,
                                 .inputs = std::move(inputs),
                                 .outputs = results,
                                 .attributes = std::move(attributes)});
  return results;
}

std::string NodeWriter::node(const std::string& type, Names inputs, NodeAttributes attributes) {
  return nodes(type, std::move(inputs), std::move(attributes), 1)[0];
}

std::string NodeWriter::aside(const std::string& type, Names inputs, NodeAttributes attributes) {
  const bool was_taken = std::exchange(name_is_taken_, true);
  std::string result = node(type, std::move(inputs), std::move(attributes));
  name_is_taken_ = was_taken;
  return result;
}

std::string NodeWriter::constant(Dims dims, std::vector<double> values, Count type_code) {
  std::string name = fresh_name();
  model_->graph.initializers.push_back({name, std::move(dims), type_code, std::move(values)});
  return name;
}

std::string NodeWriter::list(const std::vector<Count>& values) {
  return constant({std::ssize(values)}, {values.begin(), values.end()}, kInt64Code);
}

std::string NodeWriter::index(Count value) {
  return constant({}, {static_cast<double>(value)}, kInt64Code);
}

std::string NodeWriter::number(double value) { return constant({}, {value}, kFloatCode); }

void NodeWriter::note(std::string text) { model_->notes.push_back(std::move(text)); }

std::string NodeWriter::transposed(const std::string& x, std::vector<Count> order) {
  return aside("Transpose", {x}, {{"perm", whole(std::move(order))}});
}

std::string NodeWriter::with_scales(const std::string& type, const std::string& x,
                                    const FileTensor& tensor) {
  const Dims dims = tensor.scales.size() == 1 ? Dims{} : Dims{std::ssize(tensor.scales)};
  return node(type,
              {x, constant(dims, tensor.scales, kFloatCode),
               constant(dims, tensor.zero_points, tensor.type_code)},
              {{"axis", whole({tensor.scale_axis})}});
}

std::string NodeWriter::dequantised(const std::string& x, const FileTensor& tensor) {
  return tensor.scales.empty() ? x : with_scales("DequantizeLinear", x, tensor);
}

std::string NodeWriter::rounded(const std::string& x, const FileTensor& tensor) {
  // 32-bit integers are sums, whose width the chip decides.
  if (tensor.scales.empty() || onnx_import::ElementType::from_code(tensor.type_code).bits >= 32)
    return x;
  return dequantised(with_scales("QuantizeLinear", x, tensor), tensor);
}

Rewriter::Rewriter(onnx_import::Model& model, const File& file, const Names& readable,
                   const FileOperator& op)
    : NodeWriter(model, short_name(file.tensors[op.outputs.at(0)])),
      file_(&file),
      readable_(&readable),
      op_(&op) {}

bool Rewriter::has_input(Count index) const {
  return index < std::ssize(op_->inputs) && op_->inputs[index] >= 0;
}

const FileTensor& Rewriter::tensor(Count index) const {
  if (!has_input(index)) throw InputError(fmt::format("input {} is missing", index + 1));
  return file_->tensors[op_->inputs[index]];
}

const Dims& Rewriter::dims(Count index, Count rank) const {
  const FileTensor& operand = tensor(index);
  if (std::ssize(operand.dims) != rank || onnx_import::element_count(operand.dims) == 0) {
    throw InputError(fmt::format("{} is {}, but must have {} axes, none of them empty",
                                 excerpt(operand.name), onnx_import::describe(operand.dims), rank));
  }
  return operand.dims;
}

const std::string& Rewriter::input(Count index) const {
  tensor(index);
  return (*readable_)[op_->inputs[index]];
}

Names Rewriter::inputs() const {
  Names names(std::max<std::size_t>(op_->inputs.size(), 1));
  for (Count at = 0; at < std::ssize(names); ++at) names[at] = input(at);
  return names;
}

std::vector<Count> Rewriter::stored(Count index) const {
  constexpr Count kLongestList = 4096;
  const FileTensor& operand = tensor(index);
  const Count count = onnx_import::element_count(operand.dims);
  const std::vector<double> values =
      count > kLongestList ? std::vector<double>() : elements_of(operand);
  if (std::ssize(values) != count)
    throw Obstacle(fmt::format("whose input {} is no short constant", index + 1));
  std::vector<Count> numbers(values.size());
  std::ranges::transform(values, numbers.begin(), onnx_import::saturate);
  return numbers;
}

Count Rewriter::stored_number(Count index) const {
  const std::vector<Count> numbers = stored(index);
  if (numbers.size() != 1)
    throw InputError(excerpt(tensor(index).name) + " must be a single number");
  return numbers[0];
}

const FileTensor& Rewriter::result(Count index) const {
  return file_->tensors[op_->outputs.at(index)];
}

Count Rewriter::integer(int field, std::int32_t fallback) const {
  return op_->options.number(field, fallback);
}

Count Rewriter::choice(int field) const { return op_->options.number<std::int8_t>(field); }

double Rewriter::real_option(int field) const { return op_->options.number<float>(field); }

std::vector<Count> Rewriter::integers(int field) const {
  const std::vector<std::int32_t> numbers = op_->options.numbers<std::int32_t>(field);
  return {numbers.begin(), numbers.end()};
}

std::string Rewriter::image(Count index) { return transposed(input(index), {0, 3, 1, 2}); }

std::string Rewriter::activated(const std::string& x, int field) {
  enum Activation : Count { kNothing, kRelu, kReluOne, kReluSix, kTanh };
  switch (choice(field)) {
    case kNothing:
      return x;
    case kRelu:
      return node("Relu", {x});
    case kReluOne:
      return node("Clip", {x}, {{"min", real(-1)}, {"max", real(1)}});
    case kReluSix:
      return node("Clip", {x}, {{"min", real(0)}, {"max", real(6)}});
    case kTanh:
      return node("Tanh", {x});
    default:
      throw Obstacle(fmt::format("with activation {}", choice(field)));
  }
}

Rewrite same_as(const std::string& type, const NodeAttributes& attributes) {
  return [=](Rewriter& r) -> Names { return {r.node(type, r.inputs(), attributes)}; };
}

}  // namespace cimsim::tflite
