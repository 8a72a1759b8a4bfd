#pragma once

#include <iosfwd>

#include "app/sweep/questions.h"
#include "app/sweep/sweep.h"

namespace cimsim {

enum class RowFormat { none, csv, json };

/// Writes sweep.csv, sweep.html, best.yaml and sweep_groups.csv from the finished points, and
/// copies the rows to `echo`. Throws IoError if a point is unfinished.
Answers merge(Sweep& sweep, const SweepLayout& layout, const Questions& questions, RowFormat format,
              std::ostream& echo);

}  // namespace cimsim
