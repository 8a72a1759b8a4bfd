#pragma once

#include "app/sweep/merge.h"

namespace cimsim {

/// One screen about a finished sweep.
std::string sweep_headline(const Sweep& sweep, const SweepLayout& layout,
                           const Questions& questions, const Answers& answers);

}  // namespace cimsim
