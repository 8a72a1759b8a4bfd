#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/unknown_field_set.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <set>
#include <utility>

#include "common/text.h"
#include "common/text_file.h"
#include "mapper/import/onnx/element_type.h"
#include "mapper/import/onnx/model.h"
#include "mapper/import/onnx/wire_limits.h"

namespace cimsim::onnx_import {
namespace {

namespace fs = std::filesystem;

// Fields that are newer than some of the ONNX libraries that we build with.
constexpr int kNodeOverloadField = 8;
constexpr int kFunctionDefaultsField = 11;
constexpr int kFunctionOverloadField = 13;

/// The text or message fields with this number, whether or not the library knows them.
template <class Message>
std::vector<std::string> fields_numbered(const Message& message, int number) {
  google::protobuf::UnknownFieldSet fields;
  std::vector<std::string> found;
  if (!fields.ParseFromString(message.SerializeAsString())) return found;
  for (int index = 0; index < fields.field_count(); ++index) {
    const auto& field = fields.field(index);
    if (field.number() == number &&
        field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED) {
      found.emplace_back(field.length_delimited());
    }
  }
  return found;
}

template <class Message>
bool parse_into(Message& message, std::string_view bytes) {
  if (std::ssize(bytes) > std::numeric_limits<int>::max()) return false;
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                static_cast<int>(bytes.size()));
  // A graph inside a graph is three messages deep.
  stream.SetRecursionLimit(4 * kMaxNesting);
  return message.ParseFromCodedStream(&stream) && stream.ConsumedEntireMessage();
}

/// Names reach messages and reports, which are UTF-8 without control characters.
std::string printable(const std::string& name) {
  std::string text = valid_utf8(name);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < 0x20 || letter == 0x7F; }, '?');
  return text;
}

std::string domain_of(const std::string& domain) {
  return domain == "ai.onnx" ? std::string() : printable(domain);
}

bool stays_in_folder(const fs::path& location) {
  return location.is_relative() && !location.lexically_normal().string().starts_with("..");
}

/// The files beside a model that hold its tensors.
struct SideFiles {
  fs::path folder;
  ConstantValues values = ConstantValues::small;
  std::set<fs::path> named;
};

struct ExternalData {
  fs::path path;  ///< empty if it would lead out of the model's folder
  Count offset = 0;
};

ExternalData locate(const onnx::TensorProto& tensor, SideFiles& files) {
  ExternalData data;
  for (const auto& entry : tensor.external_data()) {
    if (entry.key() == "offset") data.offset = parse_integer(entry.value()).value_or(-1);
    if (entry.key() != "location" || !stays_in_folder(entry.value())) continue;
    data.path = *files.named.insert(files.folder / entry.value()).first;
  }
  return data;
}

std::string external_bytes(const ExternalData& data, Count size) {
  std::error_code error;
  if (!fs::is_regular_file(data.path, error) ||
      std::cmp_less(fs::file_size(data.path, error), size))
    return {};
  std::ifstream file(data.path, std::ios::binary);
  std::string bytes(size, '\0');
  return file.seekg(data.offset).read(bytes.data(), size) ? bytes : std::string();
}

std::vector<double> listed_values(const onnx::TensorProto& tensor) {
  std::vector<double> values(tensor.float_data().begin(), tensor.float_data().end());
  for (const double value : tensor.double_data()) values.push_back(value);
  for (const auto value : tensor.int64_data()) values.push_back(static_cast<double>(value));
  for (const auto value : tensor.uint64_data()) values.push_back(static_cast<double>(value));
  for (const auto value : tensor.int32_data()) {
    values.push_back(decode_element(tensor.data_type(), static_cast<std::uint32_t>(value)));
  }
  return values;
}

void require_values(const StoredTensor& stored, const onnx::TensorProto& tensor,
                    const ExternalData& external) {
  const Count count = element_count(stored.dims);
  if (std::ssize(stored.values) != count) {
    if (tensor.data_location() != onnx::TensorProto::EXTERNAL)
      throw InputError("the file lacks its values; export the model with its weights");
    if (external.path.empty())
      throw InputError("its external data is not in the model's folder; move it there");
    throw InputError(fmt::format(
        "its values are in {}, which is missing or too short; put that file beside the model",
        excerpt(external.path.filename().string())));
  }
  if (count == 1 || std::ranges::none_of(stored.values, [](double x) { return std::isnan(x); }))
    return;
  throw InputError(ElementType::from_code(stored.type_code).is_quantised()
                       ? "its values are reals of 8 bits or fewer, which cimsim cannot compute with"
                       : "it holds NaN");
}

StoredTensor convert(const onnx::TensorProto& tensor, SideFiles& files) {
  StoredTensor stored{.name = tensor.name(),
                      .dims = {tensor.dims().begin(), tensor.dims().end()},
                      .type_code = tensor.data_type()};
  const ExternalData external = locate(tensor, files);
  try {
    const Count count = element_count(stored.dims);
    if (count > most_known_elements(files.values)) return stored;
    if (tensor.data_location() == onnx::TensorProto::EXTERNAL) {
      const Count size = (count * ElementType::from_code(stored.type_code).bits + 7) / 8;
      stored.values = decode_elements(stored.type_code, external_bytes(external, size), count);
    } else if (!tensor.raw_data().empty()) {
      stored.values = decode_elements(stored.type_code, tensor.raw_data(), count);
    } else {
      stored.values = listed_values(tensor);
    }
    if (std::ssize(stored.values) != count) stored.values.clear();
    if (files.values == ConstantValues::all) require_values(stored, tensor, external);
  } catch (const InputError& error) {
    throw InputError("tensor " + excerpt(stored.name), error.what());
  }
  return stored;
}

StoredTensor convert(const onnx::SparseTensorProto& tensor, SideFiles& /*files*/) {
  return {.name = tensor.values().name(),
          .dims = {tensor.dims().begin(), tensor.dims().end()},
          .type_code = tensor.values().data_type()};
}

Declaration convert(const onnx::ValueInfoProto& info, SideFiles& /*files*/) {
  const auto& tensor = info.type().tensor_type();
  Declaration declared{.name = info.name(),
                       .type_code = tensor.elem_type(),
                       .is_tensor = info.type().has_tensor_type() || !info.has_type()};
  if (!tensor.has_shape()) return declared;
  declared.axes.emplace();
  for (const auto& dim : tensor.shape().dim()) {
    DeclaredAxis& axis = declared.axes->emplace_back();
    // Some exporters mark a dynamic axis with -1, 0 or a question mark.
    if (dim.dim_value() > 0 || dim.dim_value() < -1) axis.extent = dim.dim_value();
    axis.is_zero = dim.has_dim_value() && dim.dim_value() == 0;
    if (dim.dim_param() != "?" && dim.dim_param() != "None")
      axis.symbol = printable(dim.dim_param());
  }
  return declared;
}

Node convert(const onnx::NodeProto& proto, SideFiles& files);

template <class Protos, class Item>
void append_converted(const Protos& protos, SideFiles& files, std::vector<Item>& items) {
  for (const auto& proto : protos) items.push_back(convert(proto, files));
}

Body convert(const onnx::GraphProto& graph, SideFiles& files) {
  Body body;
  append_converted(graph.input(), files, body.inputs);
  append_converted(graph.output(), files, body.outputs);
  append_converted(graph.value_info(), files, body.intermediates);
  append_converted(graph.initializer(), files, body.initializers);
  append_converted(graph.sparse_initializer(), files, body.initializers);
  append_converted(graph.node(), files, body.nodes);
  return body;
}

NodeAttribute convert(const onnx::AttributeProto& proto, SideFiles& files) {
  using Proto = onnx::AttributeProto;
  NodeAttribute attribute{.integers = {proto.ints().begin(), proto.ints().end()},
                          .reals = {proto.floats().begin(), proto.floats().end()},
                          .texts = {proto.strings().begin(), proto.strings().end()},
                          .reference = proto.ref_attr_name()};
  // Writers that follow proto3 leave a zero out, and give only its type.
  if (proto.has_i() || proto.type() == Proto::INT) attribute.integers.push_back(proto.i());
  if (proto.has_f() || proto.type() == Proto::FLOAT) attribute.reals.push_back(proto.f());
  if (proto.has_s()) attribute.texts.push_back(proto.s());
  if (proto.has_t()) attribute.tensor = convert(proto.t(), files);
  if (proto.has_sparse_tensor()) attribute.tensor = convert(proto.sparse_tensor(), files);
  if (proto.has_g()) attribute.body = std::make_shared<Body>(convert(proto.g(), files));
  for (const Count value : attribute.integers)
    attribute.reals.push_back(static_cast<double>(value));
  return attribute;
}

template <class Message>
std::string overload_suffix(const Message& message, int field) {
  const std::vector<std::string> names = fields_numbered(message, field);
  return names.empty() || names[0].empty() ? std::string() : ":" + printable(names[0]);
}

Node convert(const onnx::NodeProto& proto, SideFiles& files) {
  Node node{.name = printable(proto.name()),
            .domain = domain_of(proto.domain()),
            .type = printable(proto.op_type()),
            .inputs = {proto.input().begin(), proto.input().end()},
            .outputs = {proto.output().begin(), proto.output().end()}};
  for (const std::string& output : node.outputs) {
    if (node.name.empty()) node.name = printable(output);
  }
  if (!node.domain.empty()) node.type += overload_suffix(proto, kNodeOverloadField);
  for (const auto& attribute : proto.attribute()) {
    node.attributes[attribute.name()] = convert(attribute, files);
  }
  return node;
}

void add_function(const onnx::FunctionProto& proto, SideFiles& files, Model& model) {
  Function function{.inputs = {proto.input().begin(), proto.input().end()},
                    .outputs = {proto.output().begin(), proto.output().end()}};
  append_converted(proto.node(), files, function.nodes);
  for (const std::string& bytes : fields_numbered(proto, kFunctionDefaultsField)) {
    onnx::AttributeProto attribute;
    if (parse_into(attribute, bytes)) {
      function.defaults[attribute.name()] = convert(attribute, files);
    }
  }
  const Node call{.domain = domain_of(proto.domain()),
                  .type = printable(proto.name()) + overload_suffix(proto, kFunctionOverloadField)};
  model.functions[call.full_type()] = std::move(function);
}

template <class Imports>
Count standard_opset(const Imports& imports) {
  for (const auto& set : imports) {
    if (domain_of(set.domain()).empty()) return set.version();
  }
  return 0;
}

}  // namespace

Model parse_model(std::string_view bytes, const fs::path& folder, ConstantValues values) {
  if (bytes.empty()) throw InputError("the file is empty; export the model again");
  if (bytes.starts_with("version https://git-lfs")) {
    throw InputError("this is a Git LFS pointer, not the model; fetch it with git lfs pull");
  }
  check_wire_limits(bytes);
  onnx::ModelProto proto;
  if (!parse_into(proto, bytes) || !proto.has_graph()) {
    throw InputError("this is not an ONNX model, or it is cut short; export or copy it again");
  }
  SideFiles files{folder, values};
  Model model{.opset = standard_opset(proto.opset_import()),
              .graph = convert(proto.graph(), files)};
  for (const auto& function : proto.functions()) {
    add_function(function, files, model);
    if (model.opset == 0) model.opset = standard_opset(function.opset_import());
  }
  if (proto.opset_import().empty()) {
    throw InputError("the model names no opset, so it may be cut short; export or copy it again");
  }
  model.side_files.assign(files.named.begin(), files.named.end());
  return model;
}

StoredTensor parse_tensor(std::string_view bytes) {
  onnx::TensorProto proto;
  if (!parse_into(proto, bytes)) throw InputError("this is not an ONNX tensor");
  SideFiles none;
  return convert(proto, none);
}

}  // namespace cimsim::onnx_import
