#pragma once

#include <set>
#include <string>

#include "mapper/graph/builder.h"
#include "mapper/import/workload_options.h"
#include "mapper/import/yaml/expression.h"

namespace cimsim {

/// The batch of a first input, unless the file says otherwise.
inline Count leading_extent(const Shape& shape) { return shape.rank() > 1 ? shape[0] : 1; }

/// Applies --batch and --input to the inputs and state that a file declares.
class InputShapes {
 public:
  /// The options must outlive this.
  InputShapes(const YamlNode& document, const Params& params, const WorkloadOptions& options);

  void apply(TensorSpec& spec);
  /// Refuses options that changed nothing, and returns the batch.
  Count finish() const;

 private:
  const WorkloadOptions* options_;
  Count declared_batch_ = 1;  ///< the first axis of the tensors that have a batch axis
  Count batch_ = 1;
  bool replaces_batch_ = false;  ///< no parameter carries --batch to the shapes
  bool found_batch_axis_ = false;
  std::set<std::string> names_;
};

}  // namespace cimsim
