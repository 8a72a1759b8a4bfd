#pragma once

#include <map>

#include "sim/accuracy/macro/quantised_weights.h"

namespace cimsim {

/// A layer's matrices in the cells of one chip.
class ProgrammedWeights {
 public:
  ProgrammedWeights(QuantisedWeights weights, const Arithmetic& arithmetic, NoiseKey key);

  const QuantisedWeights& quantised() const { return weights_; }
  const Arithmetic& arithmetic() const { return arithmetic_; }
  const WeightSlices& slices() const { return slices_; }
  /// What the lowest conductance of all its cells adds to a weight's code. A pair cancels it.
  double floor_code() const;

  /// The cells of these rows. They are the same each time, whether kept or programmed again.
  std::shared_ptr<const RowGroup> cells(std::size_t matrix, Interval rows) const;
  /// The host's memory for all of them, about.
  Bytes size_of_cells() const;
  void keep_cells(std::size_t matrix, Interval rows);

 private:
  QuantisedWeights weights_;
  Arithmetic arithmetic_;
  WeightSlices slices_;
  NoiseKey key_;
  std::map<std::pair<std::size_t, Count>, std::shared_ptr<const RowGroup>> kept_;
};

}  // namespace cimsim
