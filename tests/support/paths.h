#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace cimsim {

/// A file of the checkout, such as "configs/edge.yaml".
std::filesystem::path source_path(const std::string& relative);

/// A file of the reference data beside the checkout, or under $CIMSIM_REFERENCE_DATA.
/// Where it is absent, this prints that the test is skipped and returns nothing;
/// with the variable set, that is an error.
std::optional<std::filesystem::path> reference_data(const std::string& relative);

}  // namespace cimsim
