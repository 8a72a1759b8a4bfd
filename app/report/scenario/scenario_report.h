#pragma once

#include "app/report/table.h"
#include "arch/cost/chip.h"

namespace cimsim {

/// One screen about a scenario, from its tables.
std::string scenario_headline(const std::vector<Table>& tables, const Chip& chip);
/// The page with its timeline.
std::string scenario_page(const std::vector<Table>& tables, const Chip& chip);

}  // namespace cimsim
