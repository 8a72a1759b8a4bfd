#pragma once

#include "app/report/table.h"

namespace cimsim {

/// Every column of every table with its meaning, from the code that fills them.
Table column_reference();

}  // namespace cimsim
