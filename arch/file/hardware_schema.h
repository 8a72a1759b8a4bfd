#pragma once

#include "common/schema.h"

namespace cimsim {

/// Every setting, by its dotted name.
std::vector<FileKey> hardware_keys();

std::string hardware_schema();

}  // namespace cimsim
