#pragma once

#include "mapper/search/schedule_space.h"

namespace cimsim {

/// The schedule of `io-only` tiling: the largest square tile of one image whose input and output
/// fit twice. It counts neither weights, halos nor intermediates, which is the pitfall.
Schedule io_only_schedule(GroupSchedule& scheduled, const ScheduleLimits& limits, Bits capacity);

}  // namespace cimsim
