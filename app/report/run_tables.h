#pragma once

#include "app/report/table.h"
#include "driver/run.h"

namespace cimsim {

/// The first columns of the summary, which need no run. The graph and the chip may be absent.
Row identity_row(const RunInputs& inputs);
Row summary_row(const RunResult& result);
Table groups_table(const RunResult& result);

/// summary, groups, ops, energy, area and cores.
std::vector<Table> run_tables(const RunResult& result);

}  // namespace cimsim
