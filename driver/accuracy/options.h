#pragma once

#include <optional>
#include <string>

#include "common/units.h"
#include "sim/accuracy/macro/error_source.h"

namespace cimsim {

/// What `accuracy` is asked for.
struct AccuracyOptions {
  std::optional<std::string> data;
  std::optional<std::string> labels;
  std::optional<std::string> calibration;
  std::optional<Count> samples;
  std::optional<Count> calibration_samples;
  Count seeds = 1;
  Count first_seed = 1;
  bool scales_columns = false;
  Seconds age;
  ErrorSources ideal;
  Count diagnosed_samples = 100;
  std::optional<double> allowed_loss;  ///< in points of top-1

  friend bool operator==(const AccuracyOptions&, const AccuracyOptions&) = default;
};

}  // namespace cimsim
