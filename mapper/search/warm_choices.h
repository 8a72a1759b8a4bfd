#pragma once

#include "mapper/schedule/mapped_network.h"

namespace cimsim {

/// A few ways to keep constants and state in the SRAMs, given a plan that keeps none there. The
/// first takes only the `room` that this plan leaves free. The others take more, and leave its
/// groups less. In each, the tensors go first whose bytes the plan reads most often.
std::vector<Residency> warm_choices(const MappedNetwork& cold, Bits room);

}  // namespace cimsim
