#pragma once

#include <string>
#include <vector>

#include "mapper/graph/graph.h"

namespace cimsim {

/// Ends a finished graph at these operators, and drops all that they do not need. A block's name
/// stands for its last operator. Throws InputError for a name that matches nothing.
void cut_after(Graph& graph, const std::vector<std::string>& names);

}  // namespace cimsim
