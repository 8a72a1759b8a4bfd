#pragma once

#include "mapper/import/onnx/draft.h"
#include "mapper/import/workload_options.h"

namespace cimsim::onnx_import {

/// The widths of the tensors for which `Value::bits` gives none.
struct DefaultBits {
  Count activations = 8;
  Count weights = 8;
};

/// Settles `Value::bits` of the live values. A quantiser's width reaches the operator that
/// computes its tensor, through any views between them; an option replaces the model's widths.
DefaultBits settle_bits(Draft& draft, const Values& live, const WorkloadOptions& options);

}  // namespace cimsim::onnx_import
