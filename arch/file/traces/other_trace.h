#pragma once

#include <filesystem>

#include "arch/file/stated_settings.h"

namespace cimsim {

inline constexpr std::string_view kOtherTraceKey = "ddr.other_traffic.trace";

/// Reads the trace that `ddr.other_traffic` names, from `folder` unless its path is absolute. The
/// path becomes absolute, so that the resolved file works from any folder. Throws InputError.
void load_other_trace(DdrSpec& ddr, const StatedSettings& stated,
                      const std::filesystem::path& folder);

}  // namespace cimsim
