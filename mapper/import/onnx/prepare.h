#pragma once

#include <string>
#include <vector>

#include "mapper/import/onnx/model.h"

namespace cimsim::onnx_import {

/// "node 'conv1' (Conv)"
std::string describe(const Node& node);

/// The tensors that a node reads, with those that its branches take from outside.
std::vector<std::string> tensors_read(const Node& node);

/// Replaces each call of a local function by its body, unless `is_built_in` says that the call has
/// a meaning of its own.
void inline_functions(Model& model, bool (*is_built_in)(const Node&));

/// Puts every node after those that it reads, keeping the file's order where that is valid, and
/// drops the nodes on which no output depends. Refuses cycles and tensors with two producers.
void sort_nodes(Body& body);

}  // namespace cimsim::onnx_import
