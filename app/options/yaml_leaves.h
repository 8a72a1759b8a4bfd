#pragma once

#include "common/yaml.h"

namespace cimsim {

/// The values in a map and in those within it: `sram: {size: ...}` gives `sram.size`, after
/// `prefix`.
YamlNode::Entries dotted_leaves(const YamlNode& map, const std::string& prefix = {});

/// A list, such as an address mapping, is spelt as on the command line.
std::string one_value(const YamlNode& node);

}  // namespace cimsim
