#include "mapper/import/yaml/values.h"

#include <fmt/core.h>

#include <limits>

#include "common/text.h"
#include "mapper/graph/operators/types.h"
#include "mapper/import/yaml/keys.h"

namespace cimsim {
namespace {

double read_real(const YamlNode& node, const Params& params) {
  const std::string text = lower_case(trim(node.text()));
  if (const auto number = parse_real(text)) return *number;
  if (text == ".inf" || text == "+.inf") return std::numeric_limits<double>::infinity();
  if (text == "-.inf") return -std::numeric_limits<double>::infinity();
  if (text == ".nan") return std::numeric_limits<double>::quiet_NaN();
  return static_cast<double>(evaluate_integer(node, params));
}

std::vector<double> read_reals(const YamlNode& node, const Params& params) {
  std::vector<double> numbers;
  for (const YamlNode& item : one_or_many(node)) numbers.push_back(read_real(item, params));
  if (numbers.empty()) node.fail("is an empty list; give at least one number");
  return numbers;
}

Shape read_shape(const YamlNode& node, const Params& params) {
  const std::vector<YamlNode>& items = node.items();
  if (items.empty() || std::ssize(items) > kMaxRank) {
    node.fail(fmt::format("has {} axes, but must have from 1 to {}", items.size(), kMaxRank));
  }
  Shape shape;
  for (const YamlNode& item : items) shape.push_back(read_positive(item, params));
  return shape;
}

bool names_a_padding_rule(const YamlNode& node, const Params& params) {
  return node.is_scalar() && is_parameter_name(node.text()) && !params.find(node.text()) &&
         nearest_name(lower_case(node.text()), {"valid", "same", "same_lower"});
}

}  // namespace

std::vector<YamlNode> one_or_many(const YamlNode& node) {
  return node.is_list() ? node.items() : std::vector{node};
}

std::vector<YamlNode> optional_list(const YamlNode& parent, std::string_view key) {
  const std::optional<YamlNode> list = parent.find(key);
  return list ? list->items() : std::vector<YamlNode>{};
}

std::string read_name(const YamlNode& node) {
  if (node.text().empty()) node.fail("is empty; it must be a name");
  return node.text();
}

Count read_positive(const YamlNode& node, const Params& params) {
  const Count value = evaluate_integer(node, params);
  if (value >= 1) return value;
  const std::string source = parse_real(node.text()) ? "" : " (" + excerpt(node.text()) + ")";
  node.fail(fmt::format("must be at least 1, not {}{}", value, source));
}

std::optional<Count> read_bits(const YamlNode& parent, std::string_view key, const Params& params) {
  const std::optional<YamlNode> node = parent.find(key);
  if (!node) return std::nullopt;
  const Count bits = read_positive(*node, params);
  if (bits > kMaxElementBits) {
    node->fail(fmt::format("must be at most {}, not {}", kMaxElementBits, bits));
  }
  return bits;
}

Layout read_layout(const YamlNode& parent) {
  const std::optional<YamlNode> node = parent.find("layout");
  if (!node) return Layout::automatic;
  return node->choice(kLayoutNames) % 2 == 0 ? Layout::row_major : Layout::channels_last;
}

Attribute read_attribute(std::string_view name, const YamlNode& node, const Params& params) {
  const AttributeKind kind = attribute_kind(name);
  if (kind == AttributeKind::real) return read_reals(node, params);
  if (kind == AttributeKind::flag) {
    return parse_integer(node.text())
        .value_or(static_cast<Count>(evaluate_condition(node, params)));
  }
  if (kind == AttributeKind::word ||
      (kind == AttributeKind::padding && names_a_padding_rule(node, params))) {
    return std::string(trim(node.text()));
  }
  std::vector<Count> numbers;
  for (const YamlNode& item : one_or_many(node)) numbers.push_back(evaluate_integer(item, params));
  return numbers;
}

TensorSpec read_tensor(const YamlNode& node, const Params& params, bool is_constant) {
  node.allow_keys(key_names(tensor_keys(is_constant)));
  TensorSpec spec{.name = read_name(node.at("name")),
                  .shape = read_shape(node.at("shape"), params),
                  .bits = read_bits(node, "bits", params),
                  .layout = read_layout(node),
                  .place = node.place()};
  if (const auto values = node.find("values")) spec.values = read_reals(*values, params);
  return spec;
}

}  // namespace cimsim
