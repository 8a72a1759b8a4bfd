#pragma once

#include "sim/accuracy/programmed_chip.h"
#include "sim/accuracy/score.h"

namespace cimsim {

struct Trial {
  const Network& network;
  const Arithmetics& arithmetics;
  const Calibration& calibration;
  const Samples& samples;
  Interval seeds;
  Count early_batches = 0;
};

struct TrialScores {
  NetworkScore whole;
  NetworkScore early;  ///< of the first seed, after the trial's early batches
};

/// Runs the samples on one chip for each seed, and in floats. Throws InputError if the float
/// network gives no numbers.
TrialScores run_trial(const Trial& trial, const Effort& effort, std::string_view what);

}  // namespace cimsim
