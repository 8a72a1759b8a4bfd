#pragma once

#include <iosfwd>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

// Only files that build JSON values include <nlohmann/json.hpp>, which is slow to compile.

namespace cimsim {

/// Its objects keep their keys in the order in which they were added.
using Json = nlohmann::ordered_json;

/// On one line, unless an indent is given. Bytes that are not UTF-8 become U+FFFD, and the text is
/// safe inside an HTML script element.
std::string json_text(const Json& value, int indent = -1);
/// Likewise for a single string.
std::string json_string(std::string_view text);

/// Writes an object whose last member is an array that is too long to hold in memory.
class JsonItemWriter {
 public:
  /// Writes the members of `head`, and opens the array.
  JsonItemWriter(std::ostream& out, Json head, const std::string& array_name);

  /// Each item has a line of its own.
  void add(const Json& item);
  void finish();

 private:
  std::ostream* out_;
  bool is_first_ = true;
};

}  // namespace cimsim
