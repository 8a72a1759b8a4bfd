#pragma once

#include "app/report/table.h"
#include "driver/scenario/run_scenario.h"

namespace cimsim {

/// The summary's first columns, which need no simulation.
Row scenario_identity(const Scenario& scenario);
Row scenario_summary(const ScenarioResult& result);
/// summary, tasks, frames and timeline.
std::vector<Table> scenario_tables(const ScenarioResult& result);

/// With nothing counted. Its tables name every column.
ScenarioResult blank_scenario_result();

}  // namespace cimsim
