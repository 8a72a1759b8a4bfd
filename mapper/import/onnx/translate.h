#pragma once

#include <string>
#include <vector>

#include "mapper/import/onnx/nodes/call.h"

namespace cimsim::onnx_import {

/// Some nodes of the main graph cannot be read. The rest of the model may be sound.
class RefusedNodes : public InputError {
 public:
  RefusedNodes(const std::string& message, std::vector<std::size_t> refused)
      : InputError(message), positions(std::move(refused)) {}

  std::vector<std::size_t> positions;  ///< in the graph's nodes
};

/// Throws RefusedNodes with every operator of the main graph that has no translator.
void refuse_unsupported(const Body& graph);

/// Translates sorted nodes. Their results are then in the scope, by name. Throws RefusedNodes.
void translate_nodes(Scope& scope, const Body& body);
/// The same for the main graph, whose outputs it returns.
Values translate(Scope& scope, const Body& body);

/// What an error from inside a node is about, through the places that were put in front of it.
bool is_past_limit(const InputError& error);
bool is_unsupported(const InputError& error);

}  // namespace cimsim::onnx_import
