#include "common/schema.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/json_string.h"
#include "common/text.h"

namespace cimsim {
namespace {

std::string json_names(const std::vector<std::string_view>& names) {
  return fmt::format(R"(["{}"])", fmt::join(names, R"(", ")"));
}

/// Each part on lines of its own, indented.
std::string stacked(const std::vector<std::string>& parts) {
  const std::vector<std::string> lines = split(fmt::format("{}", fmt::join(parts, ",\n")), '\n');
  return fmt::format("\n  {}\n", fmt::join(lines, "\n  "));
}

}  // namespace

Schema Schema::text() { return Schema(R"("type": ["string", "number"])"); }
Schema Schema::string() { return Schema(R"("type": "string")"); }
Schema Schema::empty() { return Schema(R"("type": "null")"); }
Schema Schema::any_map() { return Schema(R"("type": "object")"); }
Schema Schema::whole() { return Schema(R"("type": "integer")"); }
Schema Schema::real() { return Schema(R"("type": "number")"); }

Schema Schema::matching(std::string_view pattern) {
  return string().with("pattern", json_string(pattern));
}

// To an editor that reads YAML 1.2, yes and no are text.
Schema Schema::flag() { return Schema(R"("enum": [true, false, "yes", "no"])", {"yes", "no"}); }

Schema Schema::choice(const std::vector<std::string_view>& words) {
  return Schema(R"("enum": )" + json_names(words), words);
}

Schema Schema::whole(double least) { return whole().with("minimum", fmt::to_string(least)); }

Schema Schema::whole(double least, double most) {
  return whole(least).with("maximum", fmt::to_string(most));
}

Schema Schema::real(double least, double most) {
  return real().with("minimum", fmt::to_string(least)).with("maximum", fmt::to_string(most));
}

Schema Schema::list_of(const Schema& item) {
  return Schema(R"("type": "array")").with("items", item);
}

Schema Schema::map_of(const Schema& value) { return any_map().with("additionalProperties", value); }

Schema Schema::open_map_with(const std::vector<FileKey>& keys) {
  std::vector<std::string_view> required;
  for (const FileKey& key : keys) {
    if (key.required) required.emplace_back(key.name);
  }
  const Schema map = any_map().with("properties", keys);
  return required.empty() ? map : map.with("required", json_names(required));
}

Schema Schema::map_with(const std::vector<FileKey>& keys) {
  return open_map_with(keys).with("additionalProperties", "false");
}

Schema Schema::any_of(const std::vector<Schema>& forms) { return combined("anyOf", forms); }
Schema Schema::all_of(const std::vector<Schema>& rules) { return combined("allOf", rules); }

Schema Schema::defined_as(std::string_view name) {
  return Schema(fmt::format(R"("$ref": "#/definitions/{}")", name));
}

Schema Schema::with(std::string_view keyword, std::string_view json) const {
  return Schema(fmt::format(R"({}, "{}": {})", members_, keyword, json), words_);
}

Schema Schema::with(std::string_view keyword, const Schema& other) const {
  return with(keyword, "{" + other.members_ + "}");
}

Schema Schema::with(std::string_view keyword, const std::vector<FileKey>& keys) const {
  return with(keyword, object_of(keys));
}

std::string Schema::document(std::string_view title,
                             const std::vector<FileKey>& definitions) const {
  std::vector<std::string> parts{R"("$schema": "http://json-schema.org/draft-07/schema#")",
                                 R"("title": )" + json_string(title), members_};
  if (!definitions.empty()) parts.push_back(R"("definitions": )" + object_of(definitions));
  return "{" + stacked(parts) + "}\n";
}

Schema Schema::combined(std::string_view keyword, const std::vector<Schema>& parts) {
  if (parts.size() == 1) return parts.front();
  std::vector<std::string> objects;
  std::vector<std::string_view> words;
  for (const Schema& part : parts) {
    objects.push_back("{" + part.members_ + "}");
    words.insert(words.end(), part.words_.begin(), part.words_.end());
  }
  return Schema(fmt::format(R"("{}": [{}])", keyword, fmt::join(objects, ", ")), words);
}

std::string Schema::object_of(const std::vector<FileKey>& keys) {
  std::vector<std::string> members;
  for (const FileKey& key : keys) {
    const std::string help =
        key.help.empty() ? "" : fmt::format(R"("description": {}, )", json_string(key.help));
    members.push_back(fmt::format(R"("{}": {{{}{}}})", key.name, help, key.takes.members_));
  }
  return "{" + stacked(members) + "}";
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
