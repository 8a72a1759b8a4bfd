#pragma once

#include <optional>
#include <vector>

#include "common/units.h"

namespace cimsim {

struct LayerScore {
  std::optional<double> snr_db;               ///< nothing without any error
  std::optional<double> clipped_conversions;  ///< a share; nothing without an ADC
  double clipped_inputs = 0;
  double input_activity = 0;
  double weight_sparsity = 0;
  double input_max = 0;
  double weight_max = 0;
  bool has_stated_input_scale = false;
  bool has_stated_weight_scales = false;
  std::vector<double> adc_limits;
};

/// How a network does on some programmed chips. Shares run from 0 to 1, and are means over chips.
struct NetworkScore {
  Count samples = 0;
  std::optional<double> top1;  ///< with labels
  std::optional<double> top1_deviation;
  std::optional<double> float_top1;
  std::optional<double> agreement;    ///< where the output has scores to choose among
  std::optional<double> logit_error;  ///< nothing if it is no number
  std::optional<double> logit_error_deviation;
  std::vector<LayerScore> layers;  ///< on the first chip

  /// The number of the layer with the lowest SNR, if any has one.
  std::optional<std::size_t> worst_layer() const;
};

}  // namespace cimsim
