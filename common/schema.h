#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "common/units.h"

namespace cimsim {

struct FileKey;

/// What a YAML value may be, as JSON Schema (draft 7). It describes the usual spelling: readers
/// also take other letter cases, and they check what depends on other values.
class Schema {
 public:
  /// Also a number, which YAML makes of a name such as 12.
  static Schema text();
  static Schema string();
  static Schema matching(std::string_view pattern);
  static Schema flag();
  static Schema choice(const std::vector<std::string_view>& words);
  static Schema empty();
  static Schema anything();
  static Schema whole();
  static Schema whole(double least);
  static Schema whole(double least, double most);
  static Schema real();
  static Schema real(double least, double most);

  static Schema list_of(const Schema& item);
  static Schema any_map();
  /// The user chooses the keys.
  static Schema map_of(const Schema& value);
  /// Takes no other keys.
  static Schema map_with(const std::vector<FileKey>& keys);
  static Schema open_map_with(const std::vector<FileKey>& keys);
  static Schema any_of(const std::vector<Schema>& forms);
  static Schema all_of(const std::vector<Schema>& rules);
  /// One of the definitions that are given to `document`.
  static Schema defined_as(std::string_view name);

  /// Of a list.
  Schema at_least(Count items) const;
  Schema at_most(Count items) const;
  Schema without_repeats() const;
  /// With a keyword that none of the above sets, such as "if".
  Schema with(std::string_view keyword, const Schema& other) const;
  Schema with(std::string_view keyword, const std::vector<FileKey>& keys) const;
  Schema or_list() const { return any_of({*this, list_of(*this)}); }

  /// The fixed words among the values, for completion.
  const std::vector<std::string_view>& words() const { return words_; }
  std::string document(std::string_view title, const std::vector<FileKey>& definitions) const;

 private:
  explicit Schema(Json object, std::vector<std::string_view> words = {});

  static Schema of_type(const char* type);
  static Schema combined(std::string_view keyword, const std::vector<Schema>& parts);
  static Json object_of(const std::vector<FileKey>& keys);
  Schema with_member(std::string_view keyword, Json value) const;

  std::shared_ptr<const Json> object_;
  std::vector<std::string_view> words_;
};

/// The one declaration of a key: the reader, the schema and the manual's table follow from it.
struct FileKey {
  std::string name;
  Schema takes;
  /// Markdown, without a full stop.
  std::string help;
  bool required = false;
};

/// For YamlNode::allow_keys. They point into `keys`.
std::vector<std::string_view> key_names(const std::vector<FileKey>& keys);

/// `a.b` and `a.c` become the keys of a map `a`, where the first of them stood.
std::vector<FileKey> nested_keys(const std::vector<FileKey>& dotted);

FileKey version_key(Count newest);

}  // namespace cimsim
