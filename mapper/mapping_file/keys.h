#pragma once

#include "common/schema.h"

// The keys of a mapping file.

namespace cimsim {

const std::vector<FileKey>& mapping_keys();
const std::vector<FileKey>& group_keys();

std::string mapping_schema();

}  // namespace cimsim
