#pragma once

#include "mapper/group/group_outline.h"

namespace cimsim {

/// The operators as one group. `flow` and `assignment` must outlive it.
GroupGraph build_group(const Dataflow& flow, const Assignment& assignment,
                       std::span<const OpId> ops, const GroupBoundary& boundary = {});

/// The same on the first kind of core, with nothing resident.
GroupGraph build_group(const Dataflow& flow, std::span<const OpId> ops);

GroupGraph build_group(const GroupOutline& outline);
/// Single parts of that, without what `analyse_group` adds.
GroupValue build_value(const GroupOutline& outline, int id);
Stage build_stage(const GroupOutline& outline, int index);

}  // namespace cimsim
