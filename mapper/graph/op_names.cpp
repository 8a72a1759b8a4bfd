#include "mapper/graph/op_names.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include "common/text.h"

namespace cimsim {

OpNames::OpNames(const Graph& graph) {
  for (OpId op = 0; op < graph.op_count(); ++op) ids_[graph.op(op).name] = op;
}

std::vector<OpId> OpNames::matching(const std::string& name) const {
  if (const auto exact = ids_.find(name); exact != ids_.end()) return {exact->second};
  std::vector<OpId> found;
  // YAML blocks join names with dots, and PyTorch's ONNX files with slashes.
  for (const std::string& prefix : {name + ".", name + "/"}) {
    for (auto next = ids_.lower_bound(prefix);
         next != ids_.end() && next->first.starts_with(prefix); ++next) {
      found.push_back(next->second);
    }
  }
  if (!found.empty()) return found;
  for (const auto& [known, op] : ids_) {
    if (fnmatch(name.c_str(), known.c_str(), 0) == 0) found.push_back(op);
  }
  return found;
}

std::vector<OpId> OpNames::read(const YamlNode& name) const {
  std::vector<OpId> found = matching(name.text());
  if (!found.empty()) return found;
  std::vector<std::string_view> names;
  names.reserve(ids_.size());
  for (const auto& entry : ids_) names.emplace_back(entry.first);
  name.fail(
      fmt::format("names {}, which is no operator of the workload, nor a block or a glob of "
                  "any; {}",
                  excerpt(name.text()), suggestion(name.text(), names)));
}

}  // namespace cimsim
