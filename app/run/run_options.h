#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/run/takes.h"
#include "common/yaml.h"
#include "mapper/import/workload.h"
#include "mapper/plan/planner.h"
#include "mapper/program/lower.h"

namespace cimsim {

/// Everything that a user can say about one run.
struct RunOptions {
  std::string workload;
  std::string arch = "edge";
  /// Each is "KEY=VALUE".
  std::vector<std::string> settings;
  WorkloadOptions reading;
  PlanOptions planning;
  Count max_commands = kDefaultCommandLimit;
  Count inferences = 1;
  double fps = 30;
  std::string label;
};

/// The step of a run that an option affects.
enum class Step { workload, hardware, mapping, report };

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

const std::vector<RunOption>& run_option_table();

/// The --set, --param and --input values, joined by ';'.
std::string overrides_text(const RunOptions& options);
/// The mode's name, or "mapping" for a mapping file.
std::string fusion_name(const PlanOptions& options);

}  // namespace cimsim
