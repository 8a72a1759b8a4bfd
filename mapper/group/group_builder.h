#pragma once

#include <span>

#include "mapper/group/dataflow.h"
#include "mapper/group/group_graph.h"

namespace cimsim {

/// What a group finds in the SRAM, and leaves there.
struct GroupBoundary {
  std::span<const TensorId> on_chip;  ///< the tensors that wait on chip before or after the group
  std::span<const TensorId> dying;    ///< those of them that no later group reads
};

/// The operators as one group. `flow` and `assignment` must outlive it.
GroupGraph build_group(const Dataflow& flow, const Assignment& assignment,
                       std::span<const OpId> ops, const GroupBoundary& boundary = {});

/// The same on the first kind of core, with nothing resident.
GroupGraph build_group(const Dataflow& flow, std::span<const OpId> ops);

/// What takes up the group's room in the SRAM and is not its own: the tensors on chip that are no
/// values of it, and all warm ones.
Bits bystander_size(const GroupGraph& group, std::span<const TensorId> on_chip);

}  // namespace cimsim
