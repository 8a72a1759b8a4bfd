#pragma once

#include <string>

#include "tests/properties/dice.h"

namespace cimsim {

/// A hardware file with one or more kinds of core, small macros of odd sizes, and SRAMs from tiny
/// to ample.
std::string random_chip(Dice& dice);

}  // namespace cimsim
