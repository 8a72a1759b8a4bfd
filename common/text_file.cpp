#include "common/text_file.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <iconv.h>
#include <utf8.h>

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
  const auto* const malformed = utf8::find_invalid(bytes.begin(), bytes.end());
  const auto* const fault = std::find_if(bytes.begin(), malformed, [](unsigned char c) {
    return c < ' ' && c != '\n' && c != '\r' && c != '\t';
  });
  std::string text = absl::StrReplaceAll(std::string(bytes.begin(), fault),
                                         {{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}});
  if (fault == bytes.end()) return text;
  throw InputError(fmt::format("{}:{}", source, std::ranges::count(text, '\n') + 1),
                   fmt::format("byte 0x{:02X} is {}", static_cast<unsigned char>(*fault),
                               fault == malformed ? "not UTF-8 text; save the file as plain UTF-8"
                                                  : "a control character, not text; remove it"));
}

}  // namespace

// utf8::replace_invalid gives one mark for a whole broken character. Saved mapping files have one
// for each byte in their names, and must still match.
std::string valid_utf8(std::string_view text) {
  std::string valid;
  for (;;) {
    const auto* const malformed = utf8::find_invalid(text.begin(), text.end());
    valid.append(text.begin(), malformed);
    if (malformed == text.end()) return valid;
    valid += "\uFFFD";
    text = {malformed + 1, text.end()};
  }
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
