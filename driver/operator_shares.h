#pragma once

#include "driver/run.h"

namespace cimsim {

/// An operator's part of its group's figures, for one batch.
struct OperatorShare {
  Seconds time;
  Joules energy;
  Bytes ddr_bytes;
};

/// One for each operator of the graph; those of a group add up to the group's figures. A kernel's
/// share goes to its main operator. docs/diff.md states the rule.
std::vector<OperatorShare> operator_shares(const RunResult& result);

}  // namespace cimsim
