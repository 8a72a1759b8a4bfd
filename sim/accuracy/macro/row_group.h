#pragma once

#include <memory>

#include "mapper/graph/region.h"
#include "sim/accuracy/macro/arithmetic.h"
#include "sim/accuracy/macro/coding.h"
#include "sim/accuracy/macro/largest_sums.h"
#include "sim/accuracy/macro/noise.h"
#include "sim/accuracy/macro/panel_matrix.h"

namespace cimsim {

/// How a weight's code is spread over cells. The columns that share an ADC are one slice.
class WeightSlices {
 public:
  WeightSlices(const Coding& coding, const Slicing& slicing);

  const Coding& coding() const { return coding_; }
  Count count() const { return ceil_div(coding_.bits, slice_bits_); }
  Count cell_bits() const { return cell_bits_; }
  /// The bits of the code that it holds.
  Interval bits(Count slice) const {
    return {slice * slice_bits_, std::min((slice + 1) * slice_bits_, coding_.bits)};
  }
  double place(Count slice) const { return coding_.place(slice * slice_bits_); }
  double top_level() const { return std::ldexp(1.0, static_cast<int>(cell_bits_)) - 1; }
  /// What it holds with every cell at the top level.
  double largest(Count slice) const;

 private:
  Coding coding_;
  Count cell_bits_;
  Count slice_bits_;
};

/// Some input vectors, with a list for each of their conversions.
struct InputSteps {
  Count vectors = 0;
  std::vector<double> places;  ///< of a vector's conversions
  Drives levels;
  Drives powers;      ///< the sums of the squares of the steps' levels; only with read noise
  Drives magnitudes;  ///< as shares of the largest level; only with wire resistance
};

/// Where the sums of a read go.
struct Readout {
  std::span<const Converter> converters;  ///< for each slice
  NoiseKey key;
  double* totals;                  ///< for each vector, the columns in whole blocks
  std::span<LargestSums> largest;  ///< for each slice; empty unless ADCs are being calibrated
};

/// The rows of a matrix that are summed at once, as programmed cells.
class RowGroup {
 public:
  RowGroup() = default;
  RowGroup(const RowGroup&) = delete;
  RowGroup& operator=(const RowGroup&) = delete;
  virtual ~RowGroup() = default;

  /// Adds the products of codes to the totals. Returns how many conversions clipped.
  virtual Count read(const InputSteps& inputs, const Readout& readout) const = 0;
};

std::unique_ptr<const RowGroup> program_rows(const PanelMatrix<std::int32_t>& codes, Interval rows,
                                             const WeightSlices& slices,
                                             const Arithmetic& arithmetic, NoiseKey key);

}  // namespace cimsim
