#pragma once

#include <string>
#include <vector>

#include "mapper/import/onnx/model.h"
#include "mapper/import/workload_options.h"

namespace cimsim::onnx_import {

struct BoundInput {
  std::string name;
  Dims dims;
  ElementType type;
};

/// The model's inputs with all their extents.
struct BoundInputs {
  std::vector<BoundInput> inputs;
  /// Where an option replaces a batch that the file fixes: the new one and the file's.
  Count batch = 1;
  Count stored_batch = 1;
  /// The extent of a dynamic axis whose name says that it is the batch.
  std::optional<Count> named_batch;
  /// Says which dynamic axes were taken to be 1. Empty if none was.
  std::string assumption;
};

/// Applies --input, --param and --batch. Throws InputError, without the file's name, for an option
/// that matches nothing and for a dynamic axis that nothing sets.
BoundInputs bind_inputs(const Body& graph, const WorkloadOptions& options);

/// A key-value cache or the like, as its name and rank show.
bool is_cache(const std::string& name, Count rank);

}  // namespace cimsim::onnx_import
