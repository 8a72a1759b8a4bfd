#include "tests/support/paths.h"

#include <cstdlib>
#include <iostream>
#include <stdexcept>

namespace cimsim {

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(CIMSIM_SOURCE_DIR) / relative;
}

std::optional<std::filesystem::path> reference_data(const std::string& relative) {
  const char* chosen = std::getenv("CIMSIM_REFERENCE_DATA");
  const std::filesystem::path root = chosen != nullptr ? chosen : source_path("../shared/data");
  if (std::filesystem::exists(root / relative)) return root / relative;
  if (chosen != nullptr) throw std::runtime_error((root / relative).string() + " is missing");
  std::cout << "SKIPPED: no reference data at " << (root / relative).string() << '\n';
  return std::nullopt;
}

}  // namespace cimsim
