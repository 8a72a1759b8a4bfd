#pragma once

#include "common/yaml.h"
#include "mapper/search/schedule_space.h"

namespace cimsim {

/// What one entry of a mapping file's `groups` fixes of that group's schedule.
ScheduleLimits read_schedule_limits(const YamlNode& entry, const GroupGraph& group);

}  // namespace cimsim
