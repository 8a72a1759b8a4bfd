#pragma once

#include <optional>

#include "mapper/placement/matrix_tile.h"

namespace cimsim {

/// A stage that needs slots or cores of its own.
struct SlotRequest {
  const Stage* stage = nullptr;
  Shape extents;  ///< its whole result, but only the columns and matrices held at once
  bool on_macros = true;
};

/// How requests divide the cores.
enum class CoreUse {
  shared,
  own,     ///< as in a pipeline
  fewest,  ///< likewise, with no more cores than each needs
};

/// Where held weights are. A stage on the vector unit has only `first_core` and `vector_cores`.
struct Holding {
  List<Placement> placements;  ///< for each request
  Count slots = 0;             ///< that this takes on the fullest core
};

/// Gives every request's weights slots among the first `slots` of each core, and spends what is
/// left on the copies that save most time. If each request has cores of its own, copies go to
/// the slowest. There must be a request, and all must be for one kind of core. Nothing is returned
/// if they do not fit.
std::optional<Holding> hold_weights(const Chip& chip, const List<SlotRequest>& requests,
                                    Count slots, CoreUse use);

}  // namespace cimsim
