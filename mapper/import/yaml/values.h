#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/graph/builder.h"
#include "mapper/import/yaml/expression.h"

// The values that a workload file's keys take.

namespace cimsim {

/// A list's items, or any other value as the only item.
std::vector<YamlNode> one_or_many(const YamlNode& node);
/// The items of the list under `key`; none if the key is absent.
std::vector<YamlNode> optional_list(const YamlNode& parent, std::string_view key);

std::string read_name(const YamlNode& node);
Count read_positive(const YamlNode& node, const Params& params);
std::optional<Count> read_bits(const YamlNode& parent, std::string_view key, const Params& params);
Layout read_layout(const YamlNode& parent);
Attribute read_attribute(std::string_view name, const YamlNode& node, const Params& params);
/// An entry of `inputs`, `state` or `constants`.
TensorSpec read_tensor(const YamlNode& node, const Params& params, bool is_constant);

}  // namespace cimsim
