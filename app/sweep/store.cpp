#include "app/sweep/store.h"

#include <fmt/core.h>

#include <array>
#include <sstream>

#include "common/output_file.h"
#include "common/text.h"
#include "common/text_file.h"
#include "driver/digest.h"

// A record is a line with the version and a checksum, and then "TYPE LENGTH TEXT" for each value.

namespace cimsim {
namespace {

constexpr Bytes kLargestRecord{Count{4} << 30};

std::string first_line(std::string_view body) {
  Digest digest;
  digest << body;
  return "cimsim point, version 1, checksum " + digest.text() + "\n";
}

void encode(std::string& body, const Value& value) {
  const std::string text = to_text(value);
  body += fmt::format("{} {} {}\n", value.index(), text.size(), text);
}

std::vector<Value> decode(const std::string& body) {
  std::istringstream in(body);
  std::vector<Value> values;
  std::size_t type = 0;
  std::size_t length = 0;
  while (in >> type >> length) {
    std::string text(length, ' ');
    in.ignore().read(text.data(), static_cast<std::streamsize>(length));
    const std::array<Value, std::variant_size_v<Value>> readings = {
        Value(), text == "true", parse_integer(text).value_or(0), parse_real(text).value_or(0),
        text};
    values.push_back(readings.at(type));
  }
  return values;
}

}  // namespace

std::string to_stored_text(const Record& record) {
  std::string body;
  encode(body, record.message);
  encode(body, record.retry);
  encode(body, record.groups);
  for (const Value& value : record.summary) encode(body, value);
  return first_line(body) + body;
}

std::optional<Record> from_stored_text(const std::string& text) {
  const std::string body = text.substr(text.find('\n') + 1);
  if (!text.starts_with(first_line(body))) return std::nullopt;
  const std::vector<Value> values = decode(body);
  return Record{{values.begin() + 3, values.end()},
                std::get<std::string>(values[0]),
                std::get<bool>(values[1]),
                std::get<std::string>(values[2])};
}

std::filesystem::path Store::path_of(const std::string& key) const {
  return folder_ / key.substr(0, 2) / key;
}

void Store::save(const std::string& key, const Record& record) const {
  make_folder(path_of(key).parent_path());
  write_file(path_of(key), to_stored_text(record));
}

std::optional<Record> Store::load(const std::string& key) const {
  if (!std::filesystem::exists(path_of(key))) return std::nullopt;
  return from_stored_text(read_bytes(path_of(key), kLargestRecord));
}

}  // namespace cimsim
