#pragma once

#include "mapper/schedule/mapped_network.h"

namespace cimsim {

/// One inference's program has at least this many commands, if it has `room` in the SRAM. It is
/// counted in closed form, so that a program that is too long can be refused before it runs.
double least_commands(const MappedNetwork& network, Bytes room);

}  // namespace cimsim
