#pragma once

#include "mapper/group/group_graph.h"

namespace cimsim {

/// Given stages, values and links, works out the rest: readers, spans, which axes follow which
/// loop, and what each stage may do.
void analyse_group(GroupGraph& group);

}  // namespace cimsim
