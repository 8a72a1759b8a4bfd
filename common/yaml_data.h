#pragma once

#include <variant>

#include "common/yaml.h"

namespace cimsim {

/// What the parser (yaml_parser.cpp) builds and the accessors (yaml.cpp) read. A file may hold
/// millions, so it is kept small.
struct YamlNode::Data {
  /// A link in the chain of keys from a value up to the document. The last has no parent, and is
  /// named after the file. Values under the same keys share one chain.
  struct Key {
    std::shared_ptr<const Key> parent;
    std::string name;
  };

  std::shared_ptr<const Key> key;
  /// From 1; 0 for a value that is not from a file.
  int line = 0;
  std::variant<std::monostate, std::string, std::vector<YamlNode>, Entries> value;
};

}  // namespace cimsim
