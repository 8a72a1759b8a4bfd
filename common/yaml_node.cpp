#include "common/yaml.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "common/text.h"
#include "common/text_file.h"
#include "common/yaml_data.h"

namespace cimsim {
namespace {

/// Empty, and so no number or word, for anything but a scalar.
std::string_view scalar_text(const YamlNode& node) {
  return node.is_scalar() ? node.text() : std::string_view();
}

[[noreturn]] void expect(const YamlNode& node, const std::string& wanted) {
  if (node.is_null()) node.fail("is empty; it must be " + wanted);
  std::string found = node.is_list() ? "a list" : "a map of keys";
  if (node.is_scalar()) found = excerpt(node.text());
  node.fail(fmt::format("must be {}, not {}", wanted, found));
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string child_key(const YamlNode& parent, std::string_view name) {
  const std::string key = parent.key();
  return fmt::format("{}{}{}", key, key.empty() ? "" : ".", name);
}

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

}  // namespace

YamlNode YamlNode::scalar(std::string text, std::string place, std::string key) {
  auto source = std::make_shared<const Data::Key>(Data::Key{nullptr, std::move(place)});
  auto chain = std::make_shared<const Data::Key>(Data::Key{std::move(source), std::move(key)});
  return YamlNode(std::make_shared<const Data>(Data{std::move(chain), 0, std::move(text)}));
}

bool YamlNode::is_null() const { return std::holds_alternative<std::monostate>(data_->value); }
bool YamlNode::is_scalar() const { return std::holds_alternative<std::string>(data_->value); }
bool YamlNode::is_map() const { return std::holds_alternative<Entries>(data_->value); }
bool YamlNode::is_list() const {
  return std::holds_alternative<std::vector<YamlNode>>(data_->value);
}

std::string YamlNode::place() const {
  const Data::Key* source = data_->key.get();
  while (source->parent) source = source->parent.get();
  return data_->line == 0 ? source->name : fmt::format("{}:{}", source->name, data_->line);
}

std::string YamlNode::key() const {
  std::string path;
  for (const Data::Key* key = data_->key.get(); key->parent; key = key->parent.get()) {
    path.insert(0, key->parent->parent ? "." + key->name : key->name);
  }
  return path;
}

void YamlNode::fail(const std::string& problem) const {
  throw InputError(place(), fmt::format("{} {}", data_->key->parent ? key() : "the file", problem));
}

const std::string& YamlNode::text() const {
  if (!is_scalar()) expect(*this, "a single value");
  return std::get<std::string>(data_->value);
}

Count YamlNode::integer() const {
  const auto value = parse_integer(scalar_text(*this));
  if (!value)
    expect(*this, parse_real(scalar_text(*this)) ? "a whole number of 64 bits" : "a whole number");
  return *value;
}

Count YamlNode::positive_integer() const {
  const Count value = integer();
  if (value < 1) expect(*this, "at least 1");
  return value;
}

double YamlNode::real() const {
  const auto value = parse_real(scalar_text(*this));
  if (!value) expect(*this, "a number");
  return *value;
}

bool YamlNode::boolean() const {
  const std::string word = lower_case(trim(scalar_text(*this)));
  if (is_one_of(word, {"true", "yes", "on"})) return true;
  if (!is_one_of(word, {"false", "no", "off"})) expect(*this, "true or false");
  return false;
}

std::size_t YamlNode::choice(const std::vector<std::string_view>& names) const {
  const std::string word = lower_case(trim(text()));
  const auto found = std::ranges::find(names, word, lower_case);
  if (found == names.end()) {
    fail(fmt::format("cannot be {}; {}", excerpt(text()), suggestion(word, names)));
  }
  return static_cast<std::size_t>(found - names.begin());
}

const std::vector<YamlNode>& YamlNode::items() const {
  if (!is_list()) expect(*this, "a list, such as [a, b]");
  return std::get<std::vector<YamlNode>>(data_->value);
}

const YamlNode::Entries& YamlNode::entries() const {
  if (!is_map()) expect(*this, "a map of 'key: value', with a space after each colon");
  return std::get<Entries>(data_->value);
}

std::optional<YamlNode> YamlNode::find(std::string_view name) const {
  for (const auto& [key, value] : entries()) {
    if (key == name) return value;
  }
  return std::nullopt;
}

YamlNode YamlNode::at(std::string_view name) const {
  if (auto value = find(name)) return *std::move(value);
  for (const auto& [key, value] : entries()) {
    if (nearest_name(key, {name})) {
      throw InputError(value.place(), fmt::format("{} is missing; is {} meant to be it?",
                                                  child_key(*this, name), excerpt(key)));
    }
  }
  throw InputError(place(), child_key(*this, name) + " is missing; add it");
}

void YamlNode::allow_keys(const std::vector<std::string_view>& names) const {
  for (const auto& [key, value] : entries()) {
    if (std::ranges::find(names, key) != names.end()) continue;
    const bool cramped = key.find(':') != std::string::npos;
    value.fail("is not a setting; " +
               (cramped ? "put a space after the colon" : suggestion(key, names)));
  }
}

void check_version(const YamlNode& document, Count newest) {
  const auto version = document.find("version");
  if (version && version->positive_integer() > newest) {
    version->fail(fmt::format("is {}, but this release reads up to {}; use a newer cimsim",
                              version->integer(), newest));
  }
}

std::string yaml_quote(std::string_view text) {
  const bool plain =
      !text.empty() && is_letter(text.front()) &&
      std::ranges::all_of(text, [](char c) { return is_letter(c) || (c >= '-' && c <= '9'); }) &&
      !is_one_of(lower_case(text), {"null", "true", "false", "yes", "no", "on", "off"});
  if (plain) return std::string(text);
  std::string quoted = "\"";
  for (const char c : valid_utf8(text)) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace cimsim
