#pragma once

#include <filesystem>

#include "mapper/plan/search_space.h"

namespace cimsim {

/// The plans that a mapping file leaves open; `tiling` and `room` are for the caller to set.
/// Throws InputError, also for a fusion that is illegal.
SearchSpace read_mapping(const Dataflow& flow, const std::filesystem::path& path,
                         std::optional<bool> keep_on_chip);

}  // namespace cimsim
