#pragma once

#include "mapper/graph/graph.h"
#include "tests/properties/dice.h"

namespace cimsim {

/// Some of a language model's layer: masked attention, experts, and weights scaled in groups.
Graph random_decoder(Dice& dice);

}  // namespace cimsim
