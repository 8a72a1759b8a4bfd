#pragma once

#include "mapper/search/search_space.h"

namespace cimsim {

/// A few ways to give each operator a kind of core, all within the space's limits. Trying every
/// combination would take too long, so each follows one idea:
///
/// - Every operator runs where it does best alone.
/// - Likewise, but as many weights as possible stay in macros.
/// - The kinds get equal shares of the time, for pipelines.
/// - Everything runs on one kind, so that adding another can do no harm.
std::vector<std::vector<int>> kind_choices(const Dataflow& flow, const Chip& chip,
                                           const SearchSpace& space, Objective objective);

}  // namespace cimsim
