#pragma once

#include "app/report/table.h"

namespace cimsim {

/// Every column of every table with its meaning, from the code that fills them.
/// The arguments are the tables of those commands, which lie above this library.
Table column_reference(const std::vector<Table>& explain, const Table& sweep,
                       const std::vector<Table>& diff);

}  // namespace cimsim
