#pragma once

#include "app/report/table.h"
#include "app/run/run.h"

namespace cimsim {

/// The first columns of the summary, which need no run. The graph and the chip may be absent.
Row identity_row(const RunInputs& inputs);
Row summary_row(const RunResult& result);
Table groups_table(const RunResult& result);

/// summary, groups, ops, energy and area.
std::vector<Table> run_tables(const RunResult& result);

/// What a reader of the figures should know.
std::vector<std::string> run_warnings(const RunResult& result);

/// One operator in one group, with nothing counted: its tables name every column.
RunResult blank_result();

}  // namespace cimsim
