#pragma once

#include "common/yaml.h"
#include "mapper/search/search_space.h"

namespace cimsim {

/// The plans that a mapping file leaves open. Throws InputError, also for a fusion that is illegal.
/// Under `fills_room`, layers of which the file says nothing are resident as far as they fit.
SearchSpace read_mapping(const YamlNode& document, const Dataflow& flow, const Chip& chip,
                         const PlanOptions& options, bool fills_room);

}  // namespace cimsim
