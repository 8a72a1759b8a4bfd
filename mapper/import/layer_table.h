#pragma once

#include <string>

#include "common/csv.h"
#include "mapper/import/workload_options.h"

namespace cimsim {

/// Reads SCALE-Sim's conv or GEMM form, as the header says. Each row becomes an operator with an
/// input and an output of its own. A table without a header may be NeuroSim's. `name` is the
/// graph's, and `source` the file's in messages.
Graph read_layer_table(CsvReader rows, const std::string& source, const std::string& name,
                       const WorkloadOptions& options = {});

}  // namespace cimsim
