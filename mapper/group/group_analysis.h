#pragma once

#include "mapper/group/group_graph.h"

namespace cimsim {

/// Given stages, values and links, works out the rest: readers, spans, which axes follow which
/// loop, and what each stage may do.
void analyse_group(GroupGraph& group);

/// The `channel_loop` of a group that ends with this kernel.
int channel_axis(const Storage& storage, const Kernel& last);

}  // namespace cimsim
