#pragma once

#include <string>

#include "arch/cost/chip.h"
#include "mapper/graph/graph.h"

// The limits of a chip's parts, against which reports set what a run achieved. Those of the DDR
// are without what other masters take.

namespace cimsim {

/// What the operator's MACs take if every macro is full and never waits.
Seconds time_at_array_peak(const Graph& graph, const Operator& op, const Chip& chip);

/// "compute", "vector" or "ddr": the slowest of the three at its peak, if the operator ran alone
/// and moved these bytes.
std::string roofline_bound(const Graph& graph, const Operator& op, const Chip& chip, Bytes bytes);

/// The operations that the chip can do in the time that its DDR moves a byte, both at their peak.
double ridge_point(const Graph& graph, const Chip& chip);

/// The bytes a second that the DDR model delivers on one long read.
double sustained_rate(const DdrSpec& ddr);

}  // namespace cimsim
