#pragma once

#include "mapper/tiling/loop_nest.h"

// The bytes that a group moves to and from DDR under a tiling, if nothing is evicted.

namespace cimsim {

/// The bytes of all of a value's loads into the SRAM.
Bytes loaded_bytes(const LoopNest& nest, int value);
/// The bytes of all of a value's stores: each element once.
Bytes stored_bytes(const LoopNest& nest, int value);

/// The bytes in DDR of the stage's matrices for these outputs and this part of the reduction.
Bytes matrix_bytes(const Stage& stage, const Shape& extents, Interval reduction);
/// The bytes of all the stage's weight writes, if they come straight from DDR.
Bytes bypassing_bytes(const LoopNest& nest, const Stage& stage, bool held);

/// No schedule with these loops moves less, whatever else it chooses.
Bytes least_traffic(const LoopNest& nest);

/// A region of the value with these counts, for Storage to measure.
Region sample_region(const GroupValue& value, const Shape& extents);

}  // namespace cimsim
