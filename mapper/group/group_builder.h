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

/// The operators as one group. `flow` and `residency` must outlive it.
GroupGraph build_group(const Dataflow& flow, const Residency& residency, std::span<const OpId> ops,
                       const GroupBoundary& boundary = {});

/// The same for a chip on which no weight is resident.
GroupGraph build_group(const Dataflow& flow, std::span<const OpId> ops);

/// The size of those tensors on chip that are no values of the group, and only take up its room.
Bits bystander_size(const GroupGraph& group, std::span<const TensorId> on_chip);

}  // namespace cimsim
