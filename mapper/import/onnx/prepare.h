#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "mapper/import/onnx/model.h"

namespace cimsim::onnx_import {

/// "node 'conv1' (Conv)"
std::string describe(const Node& node);

/// The tensors that a node reads, with those that its graphs take from outside.
std::vector<std::string> tensors_read(const Node& node);
std::vector<std::string> outer_tensors_read(const Body& body);
/// Its inputs, its initializers and its nodes' outputs.
std::unordered_set<std::string> tensors_defined(const Body& body);
/// Adds the tensors of a sorted graph whose values depend on those of the given ones.
void add_dependants(const Body& body, std::unordered_set<std::string>& tensors);

/// Replaces each call of a local function by its body, unless `is_built_in` says that the call has
/// a meaning of its own.
void inline_functions(Model& model, bool (*is_built_in)(const Node&));

/// Puts every node after those that it reads, keeping the file's order where that is valid, and
/// drops the nodes on which no output depends. Refuses cycles and tensors with two producers.
void sort_nodes(Body& body);

}  // namespace cimsim::onnx_import
