#pragma once

#include "app/report/table.h"

namespace cimsim {

/// Every column of every table with its meaning, from the code that fills them.
/// `sweep` is the table of that command, which lies above this library.
Table column_reference(const Table& sweep);

}  // namespace cimsim
