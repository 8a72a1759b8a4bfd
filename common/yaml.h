#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/units.h"

namespace cimsim {

/// An immutable YAML value that knows where it was written. Aliases and merge keys are resolved,
/// and duplicate keys refused. Every accessor throws InputError with the place and the setting.
class YamlNode {
 public:
  using Entries = std::vector<std::pair<std::string, YamlNode>>;

  static YamlNode read_file(const std::filesystem::path& path);
  /// `source` stands for the file's name in messages.
  static YamlNode parse(std::string_view text, const std::string& source);
  /// A value from the command line; `place` is such as "--set sram.size".
  static YamlNode scalar(std::string text, std::string place, std::string key);

  bool is_null() const;
  bool is_scalar() const;
  bool is_list() const;
  bool is_map() const;

  /// "chip.yaml:14"
  std::string place() const;
  /// The dotted path of keys that leads here, such as "macro.rows".
  std::string key() const;
  /// Throws InputError: "chip.yaml:14: macro.rows " followed by `problem`.
  [[noreturn]] void fail(const std::string& problem) const;

  const std::string& text() const;
  Count integer() const;
  Count positive_integer() const;
  double real() const;
  bool boolean() const;
  /// The index of this scalar among `names`, in any letter case.
  std::size_t choice(const std::vector<std::string_view>& names) const;

  const std::vector<YamlNode>& items() const;
  /// In the file's order.
  const Entries& entries() const;
  std::optional<YamlNode> find(std::string_view name) const;
  YamlNode at(std::string_view name) const;
  /// Refuses any other key, and suggests the nearest of these.
  void allow_keys(const std::vector<std::string_view>& names) const;

  struct Data;
  explicit YamlNode(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

/// Checks a document's `version` key against the newest format that this release reads.
void check_version(const YamlNode& document, Count newest);

/// `text` as a YAML scalar that reads back unchanged, also inside [] and {}.
std::string yaml_quote(std::string_view text);

}  // namespace cimsim
