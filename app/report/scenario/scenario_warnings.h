#pragma once

#include "driver/scenario/run_scenario.h"

namespace cimsim {

/// What a reader of the figures should know.
std::vector<std::string> scenario_warnings(const ScenarioResult& result);

}  // namespace cimsim
