#pragma once

#include "common/yaml.h"

namespace cimsim {

/// What the parser (yaml_parser.cpp) builds and the accessors (yaml.cpp) read.
struct YamlNode::Data {
  enum class Kind { kNull, kScalar, kList, kMap };

  /// A link in the chain of keys from a value up to the document.
  struct Key {
    std::shared_ptr<const Key> parent;
    std::string name;
  };

  Kind kind = Kind::kNull;
  /// From 1; 0 for a value that is not from a file.
  int line = 0;
  std::shared_ptr<const std::string> source;
  std::shared_ptr<const Key> key;
  std::string text;
  std::vector<YamlNode> items;
  Entries entries;
};

}  // namespace cimsim
