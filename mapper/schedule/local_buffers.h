#pragma once

#include <map>

#include "mapper/placement/cost_cache.h"
#include "mapper/schedule/buffer_schedule.h"
#include "mapper/tiling/loop_nest.h"

namespace cimsim {

/// What a group's buffers take of each core's local SRAM.
using LocalUse = std::map<CorePlace, Bits>;

/// Moves each intermediate that only one core reads into that core's local SRAM, in the order in
/// which they are made. One that finds no room there stays in the shared SRAM.
LocalUse place_locally(const Chip& chip, const LoopNest& nest, const List<StageSchedule>& stages,
                       List<BufferSchedule>& buffers);

/// Where the stage finds its operands and leaves its result. `use` is null if the schedule keeps
/// out of local SRAM, so that only warm tensors are there.
Locality locality_of(const Chip& chip, const GroupGraph& group, const Stage& stage,
                     const Placement& placement, const List<BufferSchedule>& buffers,
                     const LocalUse* use);

}  // namespace cimsim
