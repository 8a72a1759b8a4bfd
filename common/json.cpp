#include "common/json.h"

#include <absl/strings/str_replace.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <utility>

namespace cimsim {
namespace {

constexpr std::string_view kEndOfArrayAndObject = "]}";

}  // namespace

std::string json_text(const Json& value, int indent) {
  // JSON has this sign only within strings, where it could end a script element.
  return absl::StrReplaceAll(value.dump(indent, ' ', false, Json::error_handler_t::replace),
                             {{"<", "\\u003c"}});
}

std::string json_string(std::string_view text) { return json_text(text); }

JsonItemWriter::JsonItemWriter(std::ostream& out, Json head, const std::string& array_name)
    : out_(&out) {
  head[array_name] = Json::array();
  const std::string text = json_text(head);
  out << std::string_view(text).substr(0, text.size() - kEndOfArrayAndObject.size());
}

void JsonItemWriter::add(const Json& item) {
  *out_ << (std::exchange(is_first_, false) ? "\n" : ",\n") << json_text(item);
}

void JsonItemWriter::finish() { *out_ << '\n' << kEndOfArrayAndObject; }

}  // namespace cimsim
