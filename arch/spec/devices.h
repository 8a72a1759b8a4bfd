#pragma once

#include "arch/spec/arch.h"

// Published behaviour of memory devices. A conductance is a share of the device's highest.

namespace cimsim {

struct DeviceRange {
  double top_microsiemens = 0;         ///< zero for a capacitor
  std::optional<double> on_off_ratio;  ///< nothing if it is infinite
};

/// That of the published device which the macro's programming error names, or else of its kind.
DeviceRange device_range(const MacroSpec& macro);

/// With the kind's own model in place of `auto`.
RandomError programming_error_of(const MacroSpec& macro);
RandomError read_noise_of(const MacroSpec& macro);

/// The standard deviation of the error of a device at this conductance.
double deviation(const RandomError& error, double conductance);

/// What is left of a PCM device's conductance after `age`. `draw` is standard normal.
double drift_factor(double conductance, Seconds age, double draw);

}  // namespace cimsim
