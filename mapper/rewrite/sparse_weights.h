#pragma once

#include "mapper/graph/graph.h"

namespace cimsim {

/// Makes the weights of each contraction as sparse as its attribute `sparsity` says. Those that
/// cannot have the pattern stay dense, with a note.
void make_weights_sparse(Graph& graph);

}  // namespace cimsim
