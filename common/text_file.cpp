#include "common/text_file.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "common/error.h"

namespace cimsim {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

std::string from_utf16(std::string bytes, const char* encoding, const std::string& source) {
  std::string text(2 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) throw InputError(source, "is not whole UTF-16 text; save it as UTF-8");
  text.resize(text.size() - room);
  return text;
}

std::string checked_utf8(std::string_view bytes, const std::string& source) {
  while (bytes.starts_with(kUtf8Mark)) bytes.remove_prefix(kUtf8Mark.size());
  if (bytes.ends_with('\x1A')) bytes.remove_suffix(1);  // the end mark of DOS programs
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const auto* const special = std::ranges::find_if(
        bytes, [](unsigned char c) { return c >= 0x80 || (c < 0x20 && c != '\n'); });
    text.append(bytes.begin(), special);
    bytes = {special, bytes.end()};
    if (bytes.empty()) break;
    const auto lead = static_cast<unsigned char>(bytes.front());
    const std::size_t length = utf8_character_length(bytes);
    if (length == 0 || (lead < 0x20 && lead != '\r' && lead != '\t')) {
      throw InputError(fmt::format("{}:{}", source, std::ranges::count(text, '\n') + 1),
                       fmt::format("byte 0x{:02X} is {}", lead,
                                   length == 0 ? "not UTF-8 text; save the file as plain UTF-8"
                                               : "a control character, not text; remove it"));
    }
    if (lead != '\r') {
      text += bytes.substr(0, length);
    } else if (!bytes.starts_with("\r\n") && !bytes.starts_with("\r\r\n")) {
      text += '\n';
    }
    bytes.remove_prefix(length);
  }
  return text;
}

}  // namespace

std::size_t utf8_character_length(std::string_view text) {
  const unsigned lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return 1;
  const std::size_t length = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  unsigned code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const unsigned byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0U) != 0x80U) return 0;
    code = code << 6U | (byte & 0x3FU);
  }
  constexpr std::array<unsigned, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  return code < kLeast[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::size_t length = utf8_character_length(text);
    valid += length == 0 ? "\xEF\xBF\xBD" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return valid;
}

std::string read_bytes(const std::filesystem::path& path, Bytes limit) {
  const auto check_size = [&](std::uintmax_t size) {
    if (size <= static_cast<std::uintmax_t>(limit.value())) return;
    const Count mebibytes = limit.value() >> 20;
    throw InputError(path.string(),
                     "is larger than the limit of " +
                         (mebibytes < 1024 ? fmt::format("{} MiB", mebibytes)
                                           : fmt::format("{} GiB", mebibytes >> 10)));
  };
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) {
    throw InputError(path.string(), "is a folder; name a file");
  }
  std::string bytes;
  if (const auto size = std::filesystem::file_size(path, error); !error) {
    check_size(size);
    bytes.reserve(size);
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  if (!file) {
    throw InputError(path.string(), fmt::format("cannot be opened: {}", std::strerror(errno)));
  }
  std::array<char, 65536> block{};
  while (const std::size_t got = std::fread(block.data(), 1, block.size(), file.get())) {
    check_size(bytes.size() + got);
    bytes.append(block.data(), got);
  }
  if (std::ferror(file.get()) != 0) {
    throw IoError(fmt::format("{}: cannot be read: {}", path.string(), std::strerror(errno)));
  }
  return bytes;
}

IoError too_large_for_memory(const std::string& source) {
  return IoError{source +
                 ": out of memory while reading it; allow more memory, or make it smaller"};
}

std::string decode_text(std::string_view bytes, const std::string& source) {
  if (bytes.size() >= 2) {
    const bool big = bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0);
    const bool little = bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0);
    if (big || little) {
      return checked_utf8(from_utf16(std::string(bytes), big ? "UTF-16BE" : "UTF-16LE", source),
                          source);
    }
  }
  return checked_utf8(bytes, source);
}

std::string read_text_file(const std::filesystem::path& path) {
  return decode_text(read_bytes(path, kLargestTextFile), path.string());
}

}  // namespace cimsim
