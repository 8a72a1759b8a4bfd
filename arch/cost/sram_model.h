#pragma once

#include "arch/spec/arch.h"

namespace cimsim {

struct SramCosts {
  Joules read;  ///< of one word
  Joules write;
  Watts leakage;
  SquareMillimetres area;
};

/// One bank, interpolated in a table of CACTI runs. All zero for a capacity of zero.
SramCosts sram_costs(Bytes capacity, Bytes word, SramDevice device, const Technology& technology);

}  // namespace cimsim
