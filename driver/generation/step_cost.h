#pragma once

#include <array>

#include "driver/run.h"

namespace cimsim {

/// What one step of a decoder takes, or several together. Every field adds up, and can be
/// interpolated.
struct StepCost {
  Seconds time;
  Joules energy;
  Joules chip_energy;
  Joules energy_low;
  Joules energy_high;
  double macs = 0;
  double executed_macs = 0;
  double spills = 0;
  double non_volatile_writes = 0;  ///< of cells
  double wear = 0;                 ///< the share of the chip's life that is used up
  std::array<double, kCauseNames.size()> bytes{};
  std::array<double, kActivityNames.size()> cycles{};
  OtherPrice other_traffic;

  void add(const StepCost& other, double times = 1);
  double total_bytes() const;
};

StepCost cost_of_run(const RunResult& result);
/// Without the band and the wear, which only a whole run has.
StepCost cost_of_group(const RunResult& result, std::size_t group);

}  // namespace cimsim
