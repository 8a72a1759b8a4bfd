#pragma once

#include "driver/scenario/scenario.h"

namespace cimsim {

/// Reads the scenario that `options.scenario` names, but neither its chip nor its networks. It
/// takes the options' `label`, and their `task_settings`, in which `*` stands for every task.
/// Throws InputError.
Scenario read_scenario(const RunOptions& options);

/// Changes the chip of a scenario that has been read, by the options' `settings`, and by their
/// `arch` unless that is empty.
void override_chip(Scenario& scenario, const RunOptions& options);

}  // namespace cimsim
