#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/accuracy/options.h"
#include "mapper/import/workload.h"
#include "mapper/lower/lower.h"
#include "mapper/plan/options.h"

namespace cimsim {

/// The commands that a sweep can run for each point.
enum class RunCommand { run, generate, accuracy, scenario };

/// What `generate` is asked for.
struct GenerationOptions {
  std::optional<Count> prompt;
  std::optional<Count> tokens;
  Count chunk = 2048;  ///< the most tokens of the prompt in one step
  bool exact = false;

  friend bool operator==(const GenerationOptions&, const GenerationOptions&) = default;
};

/// Everything that a user can say about one run.
struct RunOptions {
  std::string workload;
  std::string arch = "edge";
  /// Each is "KEY=VALUE".
  std::vector<std::string> settings;
  WorkloadOptions reading;
  PlanOptions planning;
  std::optional<Seconds> deadline;  ///< for one batch
  Count max_commands = kDefaultCommandLimit;
  Count inferences = 1;
  double fps = 30;
  std::string label;
  RunCommand command = RunCommand::run;
  GenerationOptions generation;
  AccuracyOptions accuracy;
  std::string scenario;  ///< its file, in place of a workload
  /// Each is "TASK.KEY=VALUE", and replaces what the scenario's file says.
  std::vector<std::string> task_settings;
};

/// For a command that sets latencies side by side, which differ in a stream with the batches in it.
void refuse_throughput(const RunOptions& options, std::string_view command);

/// The --set, --param, --input, --value, --op-as and --outputs values, joined by ';'.
std::string overrides_text(const RunOptions& options);

inline constexpr std::string_view kMappingFileMode = "mapping";
/// The mode's name, or kMappingFileMode.
std::string fusion_name(const PlanOptions& options);

}  // namespace cimsim
