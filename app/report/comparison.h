#pragma once

#include "app/report/table.h"

namespace cimsim {

/// Each row of `summary` against its `none` and its `pattern` row.
Table verdict_table(const Table& summary);

std::string comparison_headline(const Table& summary, const Table& verdicts);

}  // namespace cimsim
