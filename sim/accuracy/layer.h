#pragma once

#include <memory>
#include <optional>

#include "sim/accuracy/macro/quantised_weights.h"
#include "sim/accuracy/matrix_layout.h"

namespace cimsim {

/// The values of a contraction's two factors. `held` is empty where the layer has weights.
struct LayerOperands {
  std::span<const double> moving;
  std::span<const double> held;
};

/// A contraction in real numbers, with the norms after it folded in.
struct Layer {
  OpId op = kNone;
  MatrixLayout layout;
  std::shared_ptr<const RealWeights> weights;  ///< null where both factors are activations
  TensorId held = kNone;
  std::vector<double> bias;  ///< for each column, or none
  /// Where the model quantises the activations itself.
  std::optional<Grid> moving_grid;
  std::optional<Grid> held_grid;
  Count output_count = 0;
  std::vector<Count> read_counts;  ///< for each element of the moving factor
  Count padding_reads = 0;

  /// `factors` scale the columns, unless there are none.
  RealWeights matrices_of(std::span<const double> values, std::vector<double> factors = {}) const;
  /// In single precision, without the bias.
  std::vector<double> float_product(LayerOperands operands) const;
  void add_bias(std::span<double> sums) const;
};

/// Consecutive parts of `all`, of which only the last is shorter than `size`.
std::vector<Interval> cut_into(Interval all, Count size);

}  // namespace cimsim
