#pragma once

#include <map>

#include "driver/run.h"

namespace cimsim {

/// What a layer's data has in place of `macro.input_activity` and `macro.weight_sparsity`.
struct DataStatistics {
  double input_activity = 0;
  double weight_sparsity = 0;
};
using StatisticsOfOps = std::map<OpId, DataStatistics>;

/// Prices the run again, with each of these operators at its own statistics.
void price_with_data(RunResult& result, const StatisticsOfOps& measured);

/// What the macros spend on computing one operator, for one batch.
Joules macro_compute_energy(const RunResult& result, OpId op, const StatisticsOfOps& measured);

}  // namespace cimsim
