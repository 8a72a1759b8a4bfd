#pragma once

#include "common/yaml.h"
#include "mapper/plan/schedule_space.h"

namespace cimsim {

void allow_group_keys(const YamlNode& entry);

/// What one entry of a mapping file's `groups` fixes of that group's schedule.
ScheduleLimits read_schedule_limits(const YamlNode& entry, const GroupGraph& group);

}  // namespace cimsim
