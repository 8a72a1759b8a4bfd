#pragma once

#include <memory>

#include "arch/chip.h"
#include "mapper/graph/storage.h"
#include "mapper/plan/plan.h"
#include "mapper/program/command.h"

namespace cimsim {

inline constexpr Count kDefaultCommandLimit = 1'000'000'000;

/// The plan's program. The arguments must outlive it. Throws InputError past `command_limit`.
std::unique_ptr<CommandSource> lower(const Storage& storage, const Chip& chip, const Plan& plan,
                                     Count command_limit = kDefaultCommandLimit);

}  // namespace cimsim
