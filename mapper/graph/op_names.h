#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/yaml.h"
#include "mapper/graph/graph.h"

namespace cimsim {

/// Finds the operators that a user means by a name. `stage2.0.expand` is an operator.
/// `stage2.0` is a block, and stands for all whose names go on from there with a dot or a slash.
/// `stage*.add` is a glob. The first of these readings that finds anything is taken.
class OpNames {
 public:
  explicit OpNames(const Graph& graph);

  /// Empty if the name stands for none.
  std::vector<OpId> matching(const std::string& name) const;
  /// Throws InputError, at `name`, if it stands for none.
  std::vector<OpId> read(const YamlNode& name) const;

 private:
  std::map<std::string, OpId> ids_;
};

}  // namespace cimsim
