#pragma once

#include <optional>

#include "sim/accuracy/macro/row_group.h"

namespace cimsim {

/// The matrices of one layer.
struct RealWeights {
  struct Matrix {
    PanelMatrix<float> values;
    Count first_column = 0;  ///< among all the layer's
  };

  std::vector<Matrix> matrices;
  std::vector<double> stated_steps;    ///< the scales with which the model quantised them, if any
  std::vector<double> column_factors;  ///< what was folded into each of the layer's columns since
};

/// The rows of a matrix that share their scales. The vectors have an element for each column.
struct ScaledRows {
  Interval rows;
  std::vector<double> steps;
  std::vector<Count> shifts;  ///< that the coding adds
  std::vector<Count> sums;    ///< of the integers, without the shifts
};

struct QuantisedMatrix {
  PanelMatrix<std::int32_t> codes;
  std::vector<ScaledRows> parts;
};

struct QuantisedWeights {
  std::vector<QuantisedMatrix> matrices;
  Coding coding;
  bool has_stated_steps = false;
  double largest = 0;  ///< of the real magnitudes
  Count count = 0;
  Count zeros = 0;
};

/// Of weights that may be anywhere on this grid.
Coding coding_for(const Arithmetic& arithmetic, const Grid& grid);

/// With the model's own steps where the weights are whole multiples of them and fit their bits.
/// `grid` is for an operand that is no constant.
QuantisedWeights quantise_weights(const RealWeights& weights, const Arithmetic& arithmetic,
                                  const std::optional<Grid>& grid);

}  // namespace cimsim
