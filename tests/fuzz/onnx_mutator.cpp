#include "tests/fuzz/onnx_mutator.h"

#include <onnx/onnx_pb.h>

#include <array>
#include <cstring>
#include <limits>
#include <random>
#include <set>

namespace cimsim {
namespace {

using Whole = std::numeric_limits<std::int64_t>;
using Real = std::numeric_limits<float>;

constexpr std::array<std::int64_t, 8> kEdges{Whole::min(), Whole::max(), 1LL << 16,    1LL << 31,
                                             1LL << 48,    1LL << 62,    -(1LL << 48), 255};
constexpr std::array<float, 8> kRealEdges{
    0, -1, 0.5, 2, 1e-30F, 1e30F, Real::infinity(), Real::quiet_NaN()};

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  void change(onnx::ModelProto& model) {
    onnx::GraphProto& graph = *model.mutable_graph();
    remember(graph);
    const int choice = below(12);
    if (choice == 0) {
      any(*model.mutable_opset_import()).set_version(below(27));
    } else if (choice == 1) {
      make_constant(graph);
    } else if (choice == 2) {
      append_node(graph);
    } else if (choice < 5) {
      auto& type = *any(*graph.mutable_input()).mutable_type()->mutable_tensor_type();
      auto& axes = *type.mutable_shape()->mutable_dim();
      if (!shorten(axes)) any(axes).set_dim_value(number());
    } else if (choice < 8) {
      change(any(*graph.mutable_initializer()));
    } else {
      change(any(*graph.mutable_node()));
    }
  }

 private:
  int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  std::int64_t number() {
    return below(4) == 0 ? kEdges[random_() % kEdges.size()] : below(12) - 3;
  }
  float real() { return kRealEdges[random_() % kRealEdges.size()]; }

  /// One of the items, which is sometimes a new one.
  template <class Items>
  typename Items::value_type& any(Items& items) {
    if (items.empty() || below(12) == 0) return *items.Add();
    return *items.Mutable(below(items.size()));
  }

  template <class Items>
  bool shorten(Items& items) {
    if (items.empty() || below(6) != 0) return false;
    items.RemoveLast();
    return true;
  }

  /// Nodes of earlier models, so that their types and attributes meet other operands.
  static std::vector<onnx::NodeProto>& known_nodes() {
    static std::vector<onnx::NodeProto> nodes(1);
    return nodes;
  }

  void remember(const onnx::GraphProto& graph) {
    static std::set<std::pair<std::string, int>> seen;
    for (const auto& input : graph.input()) names_.push_back(input.name());
    for (const auto& tensor : graph.initializer()) names_.push_back(tensor.name());
    for (const auto& node : graph.node()) {
      names_.insert(names_.end(), node.output().begin(), node.output().end());
      if (seen.emplace(node.op_type(), node.attribute_size()).second) known_nodes().push_back(node);
    }
  }

  const onnx::NodeProto& known_node() { return known_nodes()[random_() % known_nodes().size()]; }
  const std::string& name() { return names_[random_() % names_.size()]; }

  void append_node(onnx::GraphProto& graph) {
    onnx::NodeProto& node = *graph.add_node() = known_node();
    onnx::ValueInfoProto& output = any(*graph.mutable_output());
    for (std::string& input : *node.mutable_input()) input = name();
    any(*node.mutable_input()) = output.name();
    for (std::string& result : *node.mutable_output()) result = std::to_string(random_());
    output.set_name(any(*node.mutable_output()));
  }

  /// Shapes, axes and indices are read only from constants.
  void make_constant(onnx::GraphProto& graph) {
    const onnx::ValueInfoProto& input = any(*graph.mutable_input());
    onnx::TensorProto& tensor = *graph.add_initializer();
    tensor.set_name(input.name());
    tensor.set_data_type(input.type().tensor_type().elem_type());
    double count = 1;
    for (const auto& axis : input.type().tensor_type().shape().dim()) {
      tensor.add_dims(axis.dim_value());
      count *= static_cast<double>(axis.dim_value());
    }
    for (int index = 0; index < count && count <= 64; ++index) tensor.add_int64_data(below(4));
  }

  void change(onnx::TensorProto& tensor) {
    const int choice = below(8);
    std::string& raw = *tensor.mutable_raw_data();
    const std::int64_t value = number();
    if (choice == 0) {
      tensor.set_data_type(below(24));
    } else if (choice < 3) {
      if (!shorten(*tensor.mutable_dims())) any(*tensor.mutable_dims()) = value;
    } else if (raw.size() >= sizeof value) {
      std::memcpy(&raw[random_() % (raw.size() / sizeof value) * sizeof value], &value,
                  sizeof value);
    } else if (!raw.empty() || !tensor.float_data().empty()) {
      raw.clear();
      any(*tensor.mutable_float_data()) = real();
    } else {
      any(*tensor.mutable_int64_data()) = value;
    }
  }

  void change(onnx::NodeProto& node) {
    const int choice = below(10);
    if (choice == 0) {
      node.set_op_type(known_node().op_type());
    } else if (choice == 1) {
      node.mutable_attribute()->MergeFrom(known_node().attribute());
    } else if (choice == 2) {
      if (!shorten(*node.mutable_output())) any(*node.mutable_output()) = name();
    } else if (choice < 5) {
      if (!shorten(*node.mutable_input())) any(*node.mutable_input()) = name();
    } else if (!shorten(*node.mutable_attribute())) {
      change(any(*node.mutable_attribute()));
    }
  }

  void change(onnx::AttributeProto& attribute) {
    if (attribute.has_t()) {
      change(*attribute.mutable_t());
    } else if (attribute.has_g()) {
      change(any(*attribute.mutable_g()->mutable_node()));
    } else if (attribute.has_f()) {
      attribute.set_f(real());
    } else if (attribute.has_i()) {
      attribute.set_i(number());
    } else if (!shorten(*attribute.mutable_ints())) {
      any(*attribute.mutable_ints()) = number();
    }
  }

  std::mt19937 random_;
  std::vector<std::string> names_{""};
};

}  // namespace

std::string mutate_onnx(std::string_view bytes, unsigned seed) {
  onnx::ModelProto model;
  if (!model.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return {};
  Mutator(seed).change(model);
  return model.SerializeAsString();
}

}  // namespace cimsim
