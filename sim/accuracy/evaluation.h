#pragma once

#include <string>

#include "sim/accuracy/score.h"

namespace cimsim {

/// A trial on the first few samples, with sources of error switched off.
struct SourceTrial {
  std::string switched_off;  ///< one source, "none" or "all"
  NetworkScore score;
};

struct AdcTrial {
  Count bits = 0;
  double loss = 0;  ///< of top-1 against the float network, or else of agreement with it
};

/// All that accuracy finds out about a network on one arithmetic.
struct Evaluation {
  NetworkScore score;
  std::vector<SourceTrial> sources;
  std::string costliest;             ///< a source, or "quantisation"; empty without a diagnosis
  std::vector<AdcTrial> adc_trials;  ///< rising
  std::optional<Count> fewest_adc_bits;
};

/// Text that reads back exactly.
std::string evaluation_text(const Evaluation& evaluation);
Evaluation parse_evaluation(const std::string& text);

}  // namespace cimsim
