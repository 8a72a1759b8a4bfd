#pragma once

#include "app/options/run_option.h"

namespace cimsim {

inline constexpr Count kScenarioVersion = 1;
inline constexpr Count kLargestPriority = 1'000'000;

std::vector<FileKey> scenario_file_keys();
/// Its own, and then the options of `run` that it takes.
std::vector<FileKey> task_keys();
std::string scenario_schema();

/// The option of `run` that a file spells so; null if there is none.
const RunOption* option_of_run(std::string_view key);
/// Why a task cannot take this option, with the remedy; empty if it can.
std::string_view why_not_for_task(const RunOption& option);

}  // namespace cimsim
