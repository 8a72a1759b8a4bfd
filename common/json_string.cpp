#include "common/json_string.h"

#include <fmt/core.h>

#include "common/text_file.h"

namespace cimsim {

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : valid_utf8(text)) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') json += '\\';
    json += byte < 0x20 || c == '<' ? fmt::format("\\u{:04x}", byte) : std::string(1, c);
  }
  return json + '"';
}

}  // namespace cimsim
