#pragma once

#include "mapper/import/onnx/nodes/call.h"
#include "mapper/import/onnx/refusal.h"

namespace cimsim::onnx_import {

/// Throws RefusedNodes with every operator of the main graph that has no translator.
void refuse_unsupported(const Body& graph);

/// Translates sorted nodes into the scope, which holds the inputs, and returns the outputs. Throws
/// RefusedNodes for the first that fails.
Values translate(Scope& scope, const Body& body);

}  // namespace cimsim::onnx_import
