#pragma once

#include "common/yaml.h"
#include "mapper/search/search_space.h"

namespace cimsim {

/// The options, with the file's `warm` and `replicas` where they leave these open. Throws
/// InputError if the two contradict each other.
PlanOptions with_mapping(PlanOptions options, const YamlNode& document);

/// The plans that a mapping file leaves open, on one replica's share of the chip. Throws
/// InputError, also for a fusion that is illegal.
SearchSpace read_mapping(const YamlNode& document, const Dataflow& flow, const Chip& chip,
                         const PlanOptions& options);

}  // namespace cimsim
