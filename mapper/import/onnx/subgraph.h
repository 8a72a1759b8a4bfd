#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/import/onnx/nodes/call.h"

// Nodes that hold graphs: If in branches.cpp, and Scan and Loop in loops.cpp.

namespace cimsim::onnx_import {

/// What a name stands for: a tensor, or else a sequence of them.
struct Named {
  Value* tensor = nullptr;
  Values sequence;
};

/// Throws InputError if the name stands for nothing.
Named look_up(const Scope& scope, const std::string& name);
void give_name(Scope& scope, const std::string& name, Named named);

/// A node's graph. While this lives, the names that the graph defines hide those outside it.
class Subgraph {
 public:
  Subgraph(const Call& call, const std::string& attribute);
  ~Subgraph();
  Subgraph(const Subgraph&) = delete;
  Subgraph& operator=(const Subgraph&) = delete;

  const Body& body() const { return *body_; }
  /// Translates it once more, and returns its outputs.
  std::vector<Named> run(std::vector<Named> inputs) const;

 private:
  const Call* call_;
  const Body* body_;
  std::vector<std::pair<std::string, Named>> hidden_;
};

/// These return the node's outputs.
std::vector<Named> take_branch(const Call& call);
std::vector<Named> unroll_scan(const Call& call);
std::vector<Named> unroll_loop(const Call& call);

}  // namespace cimsim::onnx_import
