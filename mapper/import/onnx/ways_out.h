#pragma once

#include <functional>
#include <string>

#include "mapper/import/onnx/translate.h"

namespace cimsim::onnx_import {

/// Imports a sorted model with the user's options.
using Importer = std::function<Graph(Model)>;

/// What to add to the refusal of a sorted model: the --op-as and the --outputs that get round it.
/// Each is tried before it is given.
std::string ways_out(const Model& model, const RefusedNodes& refusal, const Importer& import);

}  // namespace cimsim::onnx_import
