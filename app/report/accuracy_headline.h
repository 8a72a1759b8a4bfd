#pragma once

#include "app/report/table.h"
#include "driver/accuracy/accuracy.h"

namespace cimsim {

/// One screen, from the result and its tables.
std::string accuracy_headline(const AccuracyResult& result, const std::vector<Table>& tables);

}  // namespace cimsim
