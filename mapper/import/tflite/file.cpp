#include "mapper/import/tflite/file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "common/arithmetic.h"
#include "common/text.h"
#include "common/text_file.h"
#include "mapper/import/onnx/element_type.h"
#include "mapper/import/onnx/model.h"
#include "mapper/import/tflite/operator_names.h"

namespace cimsim::tflite {
namespace {

using onnx_import::element_count;
using onnx_import::ElementType;

constexpr Count kMostFileOperators = 50'000;
constexpr Count kMostFileTensors = 200'000;
constexpr std::size_t kMostOperands = 250'000;
constexpr std::size_t kLongestName = 1024;
constexpr Count kSchemaVersion = 3;
constexpr Count kCustomCode = 32;
constexpr Count kTextCode = 8;

// The numbers of the fields, from TFLite's schema.
enum ModelField { kVersion = 0, kCodes = 1, kSubgraphs = 2, kBuffers = 4, kSignatures = 7 };
enum SubgraphField { kTensors, kGraphInputs, kGraphOutputs, kOperators };
enum TensorField {
  kShape = 0,
  kType = 1,
  kBuffer = 2,
  kName = 3,
  kQuantisation = 4,
  kIsVariable = 5,
  kSparsity = 6,
  kSignature = 7,
  kExternalBuffer = 10
};
enum QuantisationField { kScales = 2, kZeroPoints = 3, kDetailsType = 4, kScaleAxis = 6 };
enum BufferField { kData, kDataOffset, kDataSize };
enum CodeField { kOldCode = 0, kCustomName = 1, kCode = 3 };
enum OperatorField { kCodeIndex = 0, kInputs = 1, kOutputs = 2, kOptions = 4, kCustomOptions = 5 };

Count onnx_type_code(Count tflite_type) {
  // Text stands for all that holds no numbers, which is refused where it is used.
  constexpr std::array<Count, 23> kOnnxCodes{
      1,  10,        6,         2,  7, kTextCode, 9,  5,  kTextCode, 3,  11, kTextCode,
      13, kTextCode, kTextCode, 12, 4, 22,        16, 26, 21,        17, 19};
  return tflite_type >= 0 && tflite_type < std::ssize(kOnnxCodes) ? kOnnxCodes[tflite_type]
                                                                  : kTextCode;
}

std::vector<Count> counts_of(const FlatTable& table, int field) {
  const std::vector<std::int32_t> numbers = table.numbers<std::int32_t>(field);
  return {numbers.begin(), numbers.end()};
}

/// Converters join the names of all that they fuse, so a long name is cut.
std::string printable_name(std::string_view name) {
  std::string text = valid_utf8(name.substr(0, kLongestName));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  // This mark is kept for the tensors that the rewriting adds.
  for (std::size_t at = 0; (at = text.find(":=", at)) != std::string::npos;) text[at] = '_';
  return text;
}

/// Large models keep their data behind the FlatBuffer.
std::string_view buffer_data(const FlatTable& buffer, std::string_view bytes) {
  const auto offset = buffer.number<std::uint64_t>(kDataOffset);
  const auto size = buffer.number<std::uint64_t>(kDataSize);
  if (offset <= 1) return buffer.bytes(kData);
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw InputError("its data lies past the end of the file; copy the model again");
  return bytes.substr(offset, size);
}

void read_scales(const FlatTable& quantisation, FileTensor& tensor) {
  const std::vector<float> scales = quantisation.numbers<float>(kScales);
  // Converters leave a scale of 0 on some tensors that are not quantised.
  if (!holds_numbers(tensor) || std::ranges::count(scales, 0) == std::ssize(scales) ||
      ElementType::from_code(tensor.type_code).kind != ElementType::Kind::integer) {
    return;
  }
  if (!std::ranges::all_of(scales, [](float scale) { return std::isfinite(scale); }))
    throw InputError("one of its scales is not a number");
  tensor.scales.assign(scales.begin(), scales.end());
  for (const Count zero : quantisation.numbers<std::int64_t>(kZeroPoints))
    tensor.zero_points.push_back(static_cast<double>(zero));
  if (tensor.zero_points.size() <= 1)
    tensor.zero_points.resize(scales.size(),
                              tensor.zero_points.empty() ? 0 : tensor.zero_points[0]);
  // Old converters give a bias the axis of its weights.
  tensor.scale_axis = tensor.dims.size() == 1 ? 0 : quantisation.number<std::int32_t>(kScaleAxis);
  const bool fits_axis = tensor.scale_axis >= 0 && tensor.scale_axis < std::ssize(tensor.dims) &&
                         tensor.dims[tensor.scale_axis] == std::ssize(scales);
  if ((scales.size() > 1 && !fits_axis) || tensor.zero_points.size() != scales.size()) {
    throw InputError(fmt::format("its {} scales and {} zero points do not fit axis {} of {}",
                                 scales.size(), tensor.zero_points.size(), tensor.scale_axis,
                                 onnx_import::describe(tensor.dims)));
  }
}

Count stored_bytes(const FileTensor& tensor) {
  return ceil_div(element_count(tensor.dims) * ElementType::from_code(tensor.type_code).bits,
                  Count{8});
}

void check_data_size(const FileTensor& tensor) {
  if (tensor.data.empty() || !holds_numbers(tensor)) return;
  const Count needed = stored_bytes(tensor);
  if (std::ssize(tensor.data) >= needed) return;
  throw InputError(fmt::format("it has {} bytes, but its shape {} needs {}", tensor.data.size(),
                               onnx_import::describe(tensor.dims), needed));
}

void read_contents(const FlatTable& table, const FlatTable& model, std::string_view bytes,
                   FileTensor& tensor) {
  tensor.dims = counts_of(table, kShape);
  tensor.signature = counts_of(table, kSignature);
  if (tensor.signature.size() != tensor.dims.size()) tensor.signature = tensor.dims;
  if (std::ssize(tensor.dims) > kMaxRank) onnx_import::to_shape(tensor.dims);
  element_count(tensor.dims);
  tensor.type_code = onnx_type_code(table.number<std::int8_t>(kType));
  tensor.is_variable = table.number<std::int8_t>(kIsVariable) != 0;
  const FlatTable quantisation = table.table(kQuantisation);
  tensor.is_opaque = table.table(kSparsity) || table.number<std::uint32_t>(kExternalBuffer) != 0 ||
                     quantisation.number<std::int8_t>(kDetailsType) != 0;
  const Count buffer = table.number<std::uint32_t>(kBuffer);
  if (!tensor.is_opaque && (buffer > 0 || model.table_count(kBuffers) > 0))
    tensor.data = buffer_data(model.table_at(kBuffers, buffer), bytes);
  check_data_size(tensor);
  read_scales(quantisation, tensor);
}

std::vector<FileTensor> read_tensors(const FlatTable& graph, const FlatTable& model,
                                     std::string_view bytes) {
  std::vector<FileTensor> tensors(graph.table_count(kTensors));
  std::unordered_set<std::string> names;
  for (Count index = 0; index < std::ssize(tensors); ++index) {
    const FlatTable table = graph.table_at(kTensors, index);
    FileTensor& tensor = tensors[index];
    tensor.name = printable_name(table.text(kName));
    if (tensor.name.empty()) tensor.name = fmt::format("tensor{}", index);
    while (!names.insert(tensor.name).second) tensor.name += fmt::format("#{}", index);
    try {
      read_contents(table, model, bytes, tensor);
    } catch (const InputError& error) {
      throw InputError("tensor " + excerpt(tensor.name), error.what());
    }
  }
  return tensors;
}

std::vector<Count> tensor_list(const FlatTable& table, int field, const File& file, Count least) {
  std::vector<Count> indices = counts_of(table, field);
  for (const Count index : indices) {
    if (index >= least && index < std::ssize(file.tensors)) continue;
    throw InputError(fmt::format("the model refers to tensor {}, but has only {}; convert it again",
                                 index, file.tensors.size()));
  }
  return indices;
}

/// Codes above 127 did not fit the first field, and old files have only that one.
std::string type_of(const FlatTable& code) {
  const Count number =
      std::max<Count>(code.number<std::int8_t>(kOldCode), code.number<std::int32_t>(kCode));
  return number == kCustomCode ? printable_name(code.text(kCustomName)) : builtin_name(number);
}

}  // namespace

bool holds_numbers(const FileTensor& tensor) { return tensor.type_code != kTextCode; }

std::vector<double> elements_of(const FileTensor& tensor) {
  if (tensor.data.empty() || !holds_numbers(tensor)) return {};
  return onnx_import::decode_elements(tensor.type_code, tensor.data.substr(0, stored_bytes(tensor)),
                                      element_count(tensor.dims));
}

File read_file(std::string_view bytes) {
  if (bytes.empty()) throw InputError("the file is empty; convert the model again");
  if (bytes.size() < 8 || bytes.substr(4, 4) != "TFL3")
    throw InputError("this is not a TFLite model, since it lacks the mark TFL3");
  const FlatTable model = FlatTable::root(bytes);
  if (const Count version = model.number<std::uint32_t>(kVersion); version != kSchemaVersion)
    throw InputError(fmt::format("its schema has version {}, and only 3 is read", version));
  const FlatTable graph = model.table_at(kSubgraphs, 0);
  if (graph.table_count(kOperators) > kMostFileOperators ||
      graph.table_count(kTensors) > kMostFileTensors) {
    throw InputError("the model exceeds the limit of 50,000 operators or 200,000 tensors");
  }
  File file{.tensors = read_tensors(graph, model, bytes),
            .signatures = model.table_count(kSignatures)};
  file.inputs = tensor_list(graph, kGraphInputs, file, 0);
  file.outputs = tensor_list(graph, kGraphOutputs, file, 0);
  std::size_t operands = 0;
  const auto count_operands = [&operands](const auto& inputs, const auto& outputs) {
    operands += inputs.size() + outputs.size();
    if (operands > kMostOperands)
      throw InputError("the model exceeds the limit of 250,000 operands and results");
  };
  count_operands(file.inputs, file.outputs);
  file.operators.reserve(graph.table_count(kOperators));
  for (Count index = 0; index < graph.table_count(kOperators); ++index) {
    const FlatTable table = graph.table_at(kOperators, index);
    file.operators.push_back(
        {.type = type_of(model.table_at(kCodes, table.number<std::uint32_t>(kCodeIndex))),
         .inputs = tensor_list(table, kInputs, file, -1),
         .outputs = tensor_list(table, kOutputs, file, 0),
         .options = table.table(kOptions),
         .custom_options = table.bytes(kCustomOptions)});
    count_operands(file.operators.back().inputs, file.operators.back().outputs);
  }
  return file;
}

}  // namespace cimsim::tflite
