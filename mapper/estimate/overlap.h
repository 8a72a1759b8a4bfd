#pragma once

#include "mapper/estimate/handover.h"
#include "mapper/estimate/tile_times.h"

namespace cimsim {

struct Overlap {
  double time = 0;       ///< from the end of the stores before it to the end of its own
  double stores = 0;     ///< of that, after the cores are done
  double drain = 0;      ///< after that, until the memory has carried out all that it took
  double quiet_end = 0;  ///< in which the cores work, and the DDR has no more weights to fetch
};

/// How long a group takes, given how its transfers and its computing overlap. Ten tiles that each
/// load for 3 cycles and compute for 5 take 80 cycles in turn, and 53 if they are double-buffered.
///
/// It follows the first few tiles of each loop, in the order that lowering gives their commands,
/// and extends their pace to the rest.
Overlap overlap(const TileTimes& times, const Handover& before = {});

}  // namespace cimsim
