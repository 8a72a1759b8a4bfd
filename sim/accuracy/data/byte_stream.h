#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "common/units.h"

// These throw InputError without a place.

namespace cimsim {

/// Fills the buffer with the next bytes, and returns how many there were.
using ByteStream = std::function<Count(std::span<char>)>;

/// A plain or a gzipped file.
ByteStream open_bytes(const std::filesystem::path& path);

std::vector<std::string> zip_members(const std::filesystem::path& path);
ByteStream open_zip_member(const std::filesystem::path& path, const std::string& member);

}  // namespace cimsim
