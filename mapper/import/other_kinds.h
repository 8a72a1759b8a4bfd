#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cimsim {

/// For a file that has been refused: what it is and how to convert it, if its first bytes or its
/// extension show a kind that is not read.
std::optional<std::string> explain_other_kind(const std::filesystem::path& path);

}  // namespace cimsim
