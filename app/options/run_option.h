#pragma once

#include <string_view>
#include <vector>

#include "app/options/takes.h"
#include "common/yaml.h"
#include "driver/run_options.h"

namespace cimsim {

/// The step of a run that an option affects.
enum class Step {
  workload,
  hardware,
  mapping,
  report,
  generation,
  data,
  accuracy,
  sweep,
  scenario
};

/// One field of RunOptions, as the command line and sweep files name it.
struct RunOption {
  std::string_view name;
  /// Stands for the value in the help; empty for a switch.
  std::string_view value_name;
  std::string_view help;
  Step step;
  /// For NAME=VALUE, what the value may be.
  Takes takes;
  /// Throws InputError with the value's place.
  void (*apply)(RunOptions& options, const YamlNode& value);
  bool repeatable = false;
};

}  // namespace cimsim
