#pragma once

#include <string>

#include "mapper/schedule/mapped_network.h"

namespace cimsim {

/// A mapping file that replays the network's plan.
std::string mapping_yaml(const MappedNetwork& network);

}  // namespace cimsim
