#pragma once

#include "mapper/graph/graph.h"
#include "tests/properties/dice.h"

namespace cimsim {

enum class Mix { everything, mostly_views, language_model, rewrites };

/// A network of a few operators on small tensors.
Graph random_graph(Dice& dice, Mix mix = Mix::everything);

}  // namespace cimsim
