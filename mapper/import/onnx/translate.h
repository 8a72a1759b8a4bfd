#pragma once

#include "mapper/import/onnx/nodes/call.h"

namespace cimsim::onnx_import {

/// Throws one InputError that lists every node that cannot be translated.
void refuse_unsupported(const Body& graph);

/// Translates sorted nodes into the scope, which holds the inputs, and returns the outputs.
Values translate(Scope& scope, const Body& body);

}  // namespace cimsim::onnx_import
