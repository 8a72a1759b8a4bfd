#include "app/options/yaml_leaves.h"

#include <algorithm>
#include <iterator>

namespace cimsim {

YamlNode::Entries dotted_leaves(const YamlNode& map, const std::string& prefix) {
  YamlNode::Entries leaves;
  for (const auto& [name, value] : map.entries()) {
    if (value.is_map()) {
      std::ranges::move(dotted_leaves(value, prefix + name + "."), std::back_inserter(leaves));
    } else {
      leaves.emplace_back(prefix + name, value);
    }
  }
  return leaves;
}

std::string one_value(const YamlNode& node) {
  if (!node.is_list()) return node.text();
  std::string text;
  for (const YamlNode& item : node.items()) text += (text.empty() ? "" : ", ") + item.text();
  return "[" + text + "]";
}

}  // namespace cimsim
