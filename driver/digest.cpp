#include "driver/digest.h"

#include <fmt/core.h>

#include <bit>
#include <map>
#include <span>

#include "common/split_mix.h"
#include "common/yaml.h"

namespace cimsim {
namespace {

template <class Item>
void add(Digest& digest, const Item& item) {
  if constexpr (requires { digest << item; }) {
    digest << item;
  } else {
    digest << item.end() - item.begin();
    for (const auto element : item) digest << element;
  }
}

}  // namespace

Digest& Digest::operator<<(std::string_view text) {
  *this << text.size();
  mix(text.data(), text.size());
  return *this;
}

std::string Digest::text() const { return fmt::format("{:016x}", state_); }

void Digest::mix(const void* bytes, std::size_t size) {
  constexpr std::uint64_t kPrime = 0x100000001b3;
  for (const unsigned char byte : std::span(static_cast<const unsigned char*>(bytes), size)) {
    state_ = (state_ ^ byte) * kPrime;
  }
}

std::uint64_t digest_of(const std::vector<double>& values) {
  std::uint64_t state = values.size();
  for (const double value : values) state = split_mix(state, std::bit_cast<std::uint64_t>(value));
  return state;
}

std::string graph_digest(const Graph& rewritten) {
  const Graph& graph = rewritten.as_written();
  Digest digest;
  digest << graph.name << graph.batch << graph.activation_bits << graph.weight_bits;
  for (const Tensor& tensor : graph.tensors) {
    digest << tensor.bits << tensor.role << tensor.layout << tensor.is_output
           << tensor.lookup.has_value();
    add(digest, tensor.shape);
  }
  for (const Operator& op : graph.ops) {
    digest << op.name << op.type << op.output << (op.view && op.view->always_copies);
    add(digest, op.inputs);
    for (const auto& [name, attribute] : op.attributes) {
      digest << name;
      std::visit([&digest](const auto& value) { add(digest, value); }, attribute);
    }
  }
  return digest.text();
}

std::string yaml_digest(const YamlNode& node) {
  Digest digest;
  if (node.is_list()) {
    for (const YamlNode& item : node.items()) digest << "-" << yaml_digest(item);
  } else if (node.is_map()) {
    std::map<std::string, std::string> sorted;
    for (const auto& [key, value] : node.entries()) sorted[key] = yaml_digest(value);
    for (const auto& [key, value] : sorted) digest << key << value;
  } else if (node.is_scalar()) {
    digest << node.text();
  } else {
    digest << "null" << "value";  // two texts, so that it is neither a scalar nor an empty list
  }
  return digest.text();
}

}  // namespace cimsim
