#pragma once

#include <set>
#include <string>

#include "arch/chip.h"
#include "mapper/graph/storage.h"
#include "mapper/plan/plan.h"

namespace cimsim {

inline constexpr std::size_t kFeatureCount = 21;

/// Which of the things that plans and programs can do this one does.
std::set<std::string> features_of(const Storage& storage, const Chip& chip, const Plan& plan);

}  // namespace cimsim
