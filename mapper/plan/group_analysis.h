#pragma once

#include "mapper/plan/group_graph.h"

namespace cimsim {

/// Given stages, values and links, works out the rest: readers, spans, which axes follow which
/// loop, what each stage may do, and the fingerprints.
void analyse_group(GroupGraph& group);

}  // namespace cimsim
