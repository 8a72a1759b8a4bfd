#pragma once

#include <string>

#include "tests/properties/dice.h"

namespace cimsim {

/// A hardware file with small macros of odd sizes, and an SRAM from tiny to ample.
std::string random_chip(Dice& dice);

}  // namespace cimsim
