#pragma once

#include <set>
#include <string>

#include "mapper/graph/graph.h"
#include "mapper/graph/rewrite_options.h"
#include "mapper/rewrite/conv_methods.h"

namespace cimsim {

/// Applies the overrides, and the attributes `sparsity` and `method`. `named_operators` are those
/// of a mapping file: a conv whose products it names gets that method, and none is left open.
Graph rewritten(Graph graph, const RewriteOptions& options,
                const std::set<std::string>& named_operators = {});

/// The convs that name a transform which fits them.
ConvMethods stated_methods(const Graph& written);

}  // namespace cimsim
