#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/error.h"
#include "common/units.h"

namespace cimsim {

constexpr Bytes kLargestTextFile{Count{64} << 20};

/// The bytes of a file or pipe. Throws InputError if it is missing, a folder, or over `limit`.
std::string read_bytes(const std::filesystem::path& path, Bytes limit);

/// What a reader throws in place of std::bad_alloc.
IoError too_large_for_memory(const std::string& source);

/// UTF-8 or UTF-16, with or without a byte-order mark and with any line ends, as UTF-8 with "\n".
/// Throws InputError, with `source` and the line, for any other encoding or a control character.
std::string decode_text(std::string_view bytes, const std::string& source);

std::string read_text_file(const std::filesystem::path& path);

/// `text` with U+FFFD in place of each byte that is not UTF-8.
std::string valid_utf8(std::string_view text);

}  // namespace cimsim
