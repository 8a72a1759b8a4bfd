#pragma once

#include "common/yaml.h"
#include "mapper/graph/graph.h"
#include "mapper/graph/rewrite_options.h"

namespace cimsim {

/// Reads GLOB:KEY=VALUE. Throws InputError with the value's place.
Override read_override(const YamlNode& value);

/// Sets widths, and the attributes `sparsity` and `method`. Notes the widths that change less than
/// they seem to. Throws InputError for a glob that matches no operator which has its key.
void apply_overrides(Graph& graph, const RewriteOptions& options);

}  // namespace cimsim
