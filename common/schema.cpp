#include "common/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace cimsim {
namespace {

// So that a bound of 1 is not written as 1.0.
Json plain_number(double number) {
  constexpr double kExactBelow = 0x1p53;
  const bool is_whole = std::trunc(number) == number && std::abs(number) < kExactBelow;
  return is_whole ? Json(static_cast<Count>(number)) : Json(number);
}

}  // namespace

Schema::Schema(Json object, std::vector<std::string_view> words)
    : object_(std::make_shared<const Json>(std::move(object))), words_(std::move(words)) {}

Schema Schema::of_type(const char* type) { return Schema(Json{{"type", type}}); }

Schema Schema::text() { return Schema(Json{{"type", Json::array({"string", "number"})}}); }
Schema Schema::string() { return of_type("string"); }
Schema Schema::empty() { return of_type("null"); }
Schema Schema::anything() { return Schema(Json::object()); }
Schema Schema::any_map() { return of_type("object"); }
Schema Schema::whole() { return of_type("integer"); }
Schema Schema::real() { return of_type("number"); }

Schema Schema::matching(std::string_view pattern) {
  return string().with_member("pattern", pattern);
}

// To an editor that reads YAML 1.2, yes and no are text.
Schema Schema::flag() { return Schema(Json{{"enum", {true, false, "yes", "no"}}}, {"yes", "no"}); }

Schema Schema::choice(const std::vector<std::string_view>& words) {
  return Schema(Json{{"enum", words}}, words);
}

Schema Schema::whole(double least) { return whole().with_member("minimum", plain_number(least)); }

Schema Schema::whole(double least, double most) {
  return whole(least).with_member("maximum", plain_number(most));
}

Schema Schema::real(double least, double most) {
  return real()
      .with_member("minimum", plain_number(least))
      .with_member("maximum", plain_number(most));
}

Schema Schema::list_of(const Schema& item) { return of_type("array").with("items", item); }

Schema Schema::map_of(const Schema& value) { return any_map().with("additionalProperties", value); }

Schema Schema::open_map_with(const std::vector<FileKey>& keys) {
  std::vector<std::string_view> required;
  for (const FileKey& key : keys) {
    if (key.required) required.emplace_back(key.name);
  }
  const Schema map = any_map().with("properties", keys);
  return required.empty() ? map : map.with_member("required", required);
}

Schema Schema::map_with(const std::vector<FileKey>& keys) {
  return open_map_with(keys).with_member("additionalProperties", false);
}

Schema Schema::any_of(const std::vector<Schema>& forms) { return combined("anyOf", forms); }
Schema Schema::all_of(const std::vector<Schema>& rules) { return combined("allOf", rules); }

Schema Schema::defined_as(std::string_view name) {
  return Schema(Json{{"$ref", fmt::format("#/definitions/{}", name)}});
}

Schema Schema::at_least(Count items) const { return with_member("minItems", items); }
Schema Schema::at_most(Count items) const { return with_member("maxItems", items); }
Schema Schema::without_repeats() const { return with_member("uniqueItems", true); }

Schema Schema::with_member(std::string_view keyword, Json value) const {
  Json object = *object_;
  object[std::string(keyword)] = std::move(value);
  return Schema(std::move(object), words_);
}

Schema Schema::with(std::string_view keyword, const Schema& other) const {
  return with_member(keyword, *other.object_);
}

Schema Schema::with(std::string_view keyword, const std::vector<FileKey>& keys) const {
  return with_member(keyword, object_of(keys));
}

std::string Schema::document(std::string_view title,
                             const std::vector<FileKey>& definitions) const {
  Json document{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  document.update(*object_);
  if (!definitions.empty()) document["definitions"] = object_of(definitions);
  return json_text(document, 1) + "\n";
}

Schema Schema::combined(std::string_view keyword, const std::vector<Schema>& parts) {
  if (parts.size() == 1) return parts.front();
  Json objects = Json::array();
  std::vector<std::string_view> words;
  for (const Schema& part : parts) {
    objects.push_back(*part.object_);
    words.insert(words.end(), part.words_.begin(), part.words_.end());
  }
  return Schema(Json::object(), words).with_member(keyword, std::move(objects));
}

Json Schema::object_of(const std::vector<FileKey>& keys) {
  Json object = Json::object();
  for (const FileKey& key : keys) {
    Json& member = object[key.name];
    if (!key.help.empty()) member["description"] = key.help;
    member.update(*key.takes.object_);
  }
  return object;
}

std::vector<std::string_view> key_names(const std::vector<FileKey>& keys) {
  std::vector<std::string_view> names;
  names.reserve(keys.size());
  for (const FileKey& key : keys) names.emplace_back(key.name);
  return names;
}

std::vector<FileKey> nested_keys(const std::vector<FileKey>& dotted) {
  std::vector<FileKey> keys;
  for (const FileKey& key : dotted) {
    const std::string section = key.name.substr(0, key.name.find('.'));
    if (section == key.name) {
      keys.push_back(key);
    } else if (std::ranges::count(keys, section, &FileKey::name) == 0) {
      std::vector<FileKey> inside;
      for (const FileKey& other : dotted) {
        if (!other.name.starts_with(section + ".")) continue;
        inside.emplace_back(other).name.erase(0, section.size() + 1);
      }
      keys.push_back({section, Schema::map_with(nested_keys(inside))});
    }
  }
  return keys;
}

FileKey version_key(Count newest) {
  return {"version", Schema::whole(1, static_cast<double>(newest)),
          fmt::format("The format's version: {}", newest)};
}

}  // namespace cimsim
