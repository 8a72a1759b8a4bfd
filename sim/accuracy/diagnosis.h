#pragma once

#include "sim/accuracy/evaluation.h"
#include "sim/accuracy/trial.h"

namespace cimsim {

struct Experiment {
  Arithmetics arithmetics;
  Samples data;
  Samples calibration;
  Interval seeds;
  Count diagnosed_samples = 0;
  std::optional<double> allowed_loss;  ///< a share; asks for the fewest ADC bits
};

/// Scores the network, and finds out why it lost what it did.
Evaluation evaluate_network(const Network& network, const Experiment& experiment,
                            const Effort& effort);

}  // namespace cimsim
