#pragma once

#include "app/report/table.h"
#include "driver/accuracy/accuracy.h"

namespace cimsim {

/// It starts with the columns of a run's summary.
Row accuracy_summary(const AccuracyResult& result);
/// The tables of a run, and then layers, sources and adc.
std::vector<Table> accuracy_tables(const AccuracyResult& result);

/// With nothing measured. Its tables name every column.
AccuracyResult blank_accuracy();

}  // namespace cimsim
