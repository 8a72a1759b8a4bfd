#pragma once

#include <stdexcept>

#include "common/units.h"

namespace cimsim {

/// The program does not compute the network (exit status 1).
class VerificationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Verification {
  Count commands = 0;
  Count compared_values = 0;
  double worst_error = 0;  ///< relative to the largest value of its output
  /// From the elements that were really moved, to hold against the simulator's counters.
  Bytes ddr_read;
  Bytes ddr_written;
  Bytes sram_peak;
};

}  // namespace cimsim
