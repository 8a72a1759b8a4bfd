#pragma once

#include "app/diff/saved_run.h"

namespace cimsim {

/// What differs, for a person to read. `tables` are the two runs' `diff_tables`.
std::string diff_text(const SavedRun& a, const SavedRun& b, const std::vector<Table>& tables);

}  // namespace cimsim
