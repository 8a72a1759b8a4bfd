#pragma once

#include "app/report/table.h"
#include "driver/run_options.h"

namespace cimsim {

/// Adds `other_options`: those that bear on the figures and have no column of their own. Files are
/// left out, since a path does not say what a file held.
void add_other_options(Row& row, const RunOptions& options);

/// That column's text.
std::string other_options_text(const RunOptions& options);

}  // namespace cimsim
