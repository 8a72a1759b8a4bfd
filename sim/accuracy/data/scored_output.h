#pragma once

#include "mapper/graph/graph.h"

namespace cimsim {

/// The output that is compared, and where it has its scores. One sample may choose at several
/// positions.
struct ScoredOutput {
  /// The first output that holds no indices. Throws InputError if there is none.
  explicit ScoredOutput(const Graph& graph);

  std::size_t number = 0;  ///< among the graph's outputs
  double zero_point = 0;   ///< where it holds a quantiser's codes
  int class_axis = 0;
  Count classes = 1;
  Count stride = 1;   ///< from one class to the next
  Count choices = 1;  ///< of one sample
};

/// The tensor's shape without the batch. Throws InputError if it does not start with that.
std::vector<Count> sample_shape(const Graph& graph, const Tensor& tensor);

/// The tensor of which this one is only a rearrangement, or a conversion.
const Tensor& before_rearranging(const Graph& graph, TensorId id);

}  // namespace cimsim
