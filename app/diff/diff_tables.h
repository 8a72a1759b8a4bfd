#pragma once

#include "app/diff/saved_run.h"

namespace cimsim {

/// Of the figures that both runs have for a part, so many rank it and are shown.
inline constexpr std::size_t kMostMeasures = 3;

/// Whether a column of a summary repeats what the user asked for, and so is no result.
bool is_input_column(std::string_view column);

/// summary, inputs, energy, area, ops and tasks, each with the largest change first. They have
/// their columns even where they have no rows.
std::vector<Table> diff_tables(const SavedRun& a, const SavedRun& b);

}  // namespace cimsim
