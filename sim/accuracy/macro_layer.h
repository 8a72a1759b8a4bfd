#pragma once

#include "sim/accuracy/layer.h"
#include "sim/accuracy/macro/input_driver.h"
#include "sim/accuracy/macro/programmed_weights.h"

namespace cimsim {

/// What the float network shows of one layer on the calibration data.
struct LayerCalibration {
  ValueRange moving;
  ValueRange held;
  std::vector<Count> adc_limits;  ///< for each slice, where the ADC's range is calibrated
};

/// What one layer met. All of it adds up over batches.
struct LayerTally {
  double signal = 0;  ///< the sum of the squares of the float products
  double error = 0;   ///< and of their differences from the chip's
  Count conversions = 0;
  Count clipped_conversions = 0;
  Count inputs = 0;
  Count clipped_inputs = 0;
  Count applied_bits = 0;  ///< of inputs, once for each vector that has them
  Count applied_ones = 0;
  Count weights = 0;
  Count zero_weights = 0;

  LayerTally& operator+=(const LayerTally& more);
};

/// A layer on the arithmetic of one chip.
class MacroLayer {
 public:
  /// `weights` is null where both factors are activations. The layer must outlive this.
  MacroLayer(const Layer& layer, const Arithmetic& arithmetic, LayerCalibration calibration,
             std::shared_ptr<const ProgrammedWeights> weights);

  /// Without the bias. `key` differs for each batch. The tally may be null.
  std::vector<double> product(LayerOperands operands, NoiseKey key, LayerTally* tally) const;
  /// Adds the sums that would reach each slice's ADC.
  void observe_sums(LayerOperands operands, std::span<LargestSums> largest) const;

  const Grid& input_grid() const { return driver_.grid(); }
  /// Null where both factors are activations.
  const ProgrammedWeights* weights() const { return weights_.get(); }
  const Grid& held_grid() const { return held_grid_; }
  WeightSlices slices() const;
  /// For one slice, in one batch.
  Count conversion_count() const;
  /// The sum that the top code stands for, unless that code is larger; none without an ADC.
  std::vector<double> adc_limits() const;

 private:
  class Pass;

  std::shared_ptr<const ProgrammedWeights> weights_for(LayerOperands operands, NoiseKey key) const;
  double largest_sum(Count slice) const;

  double top_code() const;
  std::vector<Converter> make_converters() const;
  void count_inputs(std::span<const double> inputs, LayerTally& tally) const;

  const Layer* layer_;
  Arithmetic arithmetic_;
  LayerCalibration calibration_;
  InputDriver driver_;
  Grid held_grid_;
  std::shared_ptr<const ProgrammedWeights> weights_;
  std::vector<Converter> converters_;  ///< for each slice
};

}  // namespace cimsim
