#pragma once

#include "sim/accuracy/batches.h"
#include "sim/accuracy/macro_layer.h"
#include "sim/accuracy/network.h"

namespace cimsim {

/// Each has an element for each of a network's layers.
using Arithmetics = std::vector<Arithmetic>;
using Calibration = std::vector<LayerCalibration>;

/// One chip, with the errors that its key draws. The network must outlive the layers.
std::vector<MacroLayer> program_chip(const Network& network, const Arithmetics& arithmetics,
                                     const Calibration& calibration, NoiseKey key, Count threads);

/// Finds the inputs' ranges, and the ADCs' where those are calibrated. Neither depends on the
/// ADCs' bits or on the cells' errors.
Calibration calibrate(const Network& network, const Arithmetics& arithmetics,
                      const Samples& samples, const Effort& effort);

}  // namespace cimsim
