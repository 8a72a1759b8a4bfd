#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/units.h"

namespace cimsim {

/// One pattern on one device. Errors are signed fractions of DRAMsim3's figure.
struct PatternError {
  std::string pattern;
  double time = 0;
  double energy = 0;
  bool same_bus_bytes = false;
};

struct DeviceErrors {
  std::string device;
  std::vector<PatternError> patterns;
  Count bursts = 0;
  /// Processor time in the simulations alone.
  Seconds host_time;

  double mean(double PatternError::* figure) const;
  const PatternError& worst_time() const;
  /// The worst time error of the sequential and the pure row-conflict patterns.
  double worst_simple_time() const;
};

/// Replays every row of `folder`/results.csv from `folder`/patterns.
std::vector<DeviceErrors> compare_with_dramsim3(const std::filesystem::path& folder);

/// In Markdown, as in docs/validation/ddr.md.
std::string error_table(const std::vector<DeviceErrors>& devices);

}  // namespace cimsim
