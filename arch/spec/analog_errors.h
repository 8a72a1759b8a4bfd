#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "common/units.h"

namespace cimsim {

/// How the deviation of a device's error depends on its conductance.
enum class ErrorModel {
  by_kind,
  none,
  independent,
  proportional,
  pcm_joshi,
  rram_milo,
  rram_wan,
  pcm_rasch
};

inline constexpr std::array<std::string_view, 8> kErrorModelNames{
    "auto",      "none",      "independent", "proportional",
    "pcm-joshi", "rram-milo", "rram-wan",    "pcm-rasch"};

struct RandomError {
  ErrorModel model = ErrorModel::by_kind;
  std::optional<double> sigma;

  bool takes_sigma() const {
    return model == ErrorModel::independent || model == ErrorModel::proportional;
  }
  friend bool operator==(const RandomError&, const RandomError&) = default;
};

/// What makes an analog macro's sums differ from the ideal ones. Only accuracy depends on it.
struct AnalogErrors {
  std::optional<double> on_off_ratio;  ///< nothing if it is infinite
  RandomError programming;
  RandomError read;
  double stuck_low = 0;
  double stuck_high = 0;
  Ohms wire_resistance;
  bool compensates_drift = true;

  friend bool operator==(const AnalogErrors&, const AnalogErrors&) = default;
};

}  // namespace cimsim
