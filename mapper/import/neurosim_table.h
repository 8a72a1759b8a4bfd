#pragma once

#include <string>

#include "common/csv.h"
#include "mapper/import/workload_options.h"

namespace cimsim {

/// Whether the table starts as NeuroSim's do: without a header, and with a row of seven or eight
/// numbers whose seventh is a flag.
bool is_neurosim_table(CsvReader rows);

/// A row reads the result of the row before it, where their shapes fit. `name` is the graph's, and
/// `source` the file's in messages.
Graph read_neurosim_table(CsvReader rows, const std::string& source, const std::string& name,
                          const WorkloadOptions& options);

}  // namespace cimsim
