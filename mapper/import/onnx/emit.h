#pragma once

#include <string>
#include <vector>

#include "mapper/import/onnx/draft.h"
#include "mapper/import/workload_options.h"

namespace cimsim::onnx_import {

/// The graph of the values on which `outputs` depend. `declared` has the outputs' names.
Graph emit_graph(Draft& draft, const Values& outputs, const std::vector<Declaration>& declared,
                 const std::string& name, const WorkloadOptions& options,
                 std::optional<Count> named_batch = {});

}  // namespace cimsim::onnx_import
