#pragma once

#include "driver/scenario/scenario.h"

namespace cimsim {

/// Names with their values, from a map (whose nested keys are joined by dots), from a text
/// "NAME=VALUE", or from a list of such texts.
YamlNode::Entries assignments_in(const YamlNode& node);

/// What a scenario says about one task, entry by entry, so that the command line can replace any.
class TaskEntries {
 public:
  /// The files that it names are looked for in `folder`. Throws InputError for an unknown key.
  TaskEntries(const YamlNode& task, const std::filesystem::path& folder);

  /// `text` is "KEY=VALUE" or "KEY.NAME=VALUE".
  void change(const std::string& text, const std::string& place);
  /// Throws InputError for a faulty value.
  void apply_to(Task& task) const;

 private:
  struct Entry {
    std::string key;
    std::string name;  ///< for a key that takes NAME=VALUE, or a kind of core
    YamlNode value;
    std::filesystem::path folder;
  };

  static void apply_option(const Entry& entry, Task& task);

  std::vector<Entry> entries_;
};

}  // namespace cimsim
