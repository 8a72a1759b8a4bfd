#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/text.h"
#include "mapper/graph/graph.h"

namespace cimsim {

/// Gathers the operators of which the same is to be said into one note.
class NoteList {
 public:
  void add(const std::string& remark, const Operator& op) {
    names_[remark].push_back(excerpt(op.name));
  }

  void append_to(Graph& graph) const {
    for (const auto& [remark, names] : names_)
      graph.notes.push_back(remark + ": " + first_few(names));
  }

 private:
  std::map<std::string, std::vector<std::string>> names_;
};

}  // namespace cimsim
