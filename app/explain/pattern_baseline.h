#pragma once

#include "driver/run.h"

namespace cimsim {

/// The same operators in two runs of one network.
struct SameOperators {
  /// The first run's groups that hold them, rising.
  std::vector<std::size_t> groups;
  Tally own;
  Tally other;
};

/// The fewest operators that include this group of `own`, and are whole groups in both runs. Only
/// whole groups have been counted, so where the runs cut in different places, neighbours come in.
SameOperators same_operators(const RunResult& own, std::size_t group, const RunResult& other);

}  // namespace cimsim
