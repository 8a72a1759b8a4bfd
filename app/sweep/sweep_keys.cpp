#include "app/sweep/sweep_keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/sweep/key.h"
#include "arch/file/hardware_schema.h"

namespace cimsim {
namespace {

/// A value, or text with a range or with commas; or a list of those.
Schema values_of(const Schema& value) {
  return Schema::any_of({value, Schema::defined_as("several")}).or_list();
}

/// Takes each key both as `sram.size` and as `sram: {size: ...}`.
Schema dotted_or_nested(std::vector<FileKey> keys) {
  for (FileKey& key : nested_keys(keys)) {
    if (std::ranges::count(keys, key.name, &FileKey::name) == 0) keys.push_back(std::move(key));
  }
  return Schema::map_with(keys);
}

/// Kinds of core have names of the user's choice, so their keys are checked only by the reader.
constexpr const char* kKindKeys = "^cores([.]|$)";

/// So have the tasks of a scenario.
bool is_nested(const RunOption& option) { return option.step == Step::scenario; }

Schema fixed_settings() {
  std::vector<FileKey> keys;
  for (const FileKey& key : hardware_keys())
    keys.push_back({key.name, Schema::defined_as(key.name)});
  return dotted_or_nested(keys).with("patternProperties",
                                     std::vector<FileKey>{{kKindKeys, Schema::anything()}});
}

Schema varied_keys() {
  std::vector<FileKey> keys;
  for (const FileKey& key : variable_keys()) {
    keys.push_back({key.name, values_of(Schema::defined_as(key.name))});
  }
  std::vector<FileKey> patterns{{kKindKeys, Schema::anything()}};
  for (const RunOption& option : run_option_table()) {
    if (!takes_name_in_key(option)) continue;
    const Schema values = is_nested(option) ? Schema::anything() : values_of(option.takes.schema);
    keys.push_back({key_of_option(option.name), Schema::map_of(values)});
    patterns.push_back({fmt::format("^{}[.]", key_of_option(option.name)), values});
  }
  return dotted_or_nested(keys).with("patternProperties", patterns);
}

FileKey key_of(const RunOption& option) {
  const std::string name = key_of_option(option.name);
  if (!option.repeatable) return {name, Schema::defined_as(name)};
  if (option.takes.names == Names::setting) {
    return {name, Schema::defined_as("settings"), "Hardware settings for all points"};
  }
  return {name, Schema::map_of(is_nested(option) ? Schema::anything() : option.takes.schema),
          fmt::format("As `--{} {}`, with a key for each name", option.name, option.value_name)};
}

}  // namespace

std::vector<FileKey> sweep_file_keys() {
  const Schema texts = Schema::string().or_list();
  std::vector<FileKey> keys{
      version_key(kSweepVersion),
      {"vary", Schema::defined_as("varied"), "Keys with their values: lists, ranges or globs"},
      {"together", Schema::any_of({texts, Schema::list_of(texts)}),
       "Varied keys that move in step. Several sets: a list of lists, or the option again"},
      {"sample", Schema::whole(1),
       "That many distinct points, at random. A larger sample starts with the smaller one"},
      {"seed", Schema::whole(), "Of the sample; 1 by default"},
      {"require", texts, "Each is a column, one of `<` `<=` `==` `!=` `>=` `>`, and a value"},
      {"allow_unbuildable", Schema::flag(),
       "Lets a chip that cannot be built be feasible, as does a requirement on `buildable`"},
      {"pareto", texts,
       "The columns of the front, each after `min:` or `max:`. By default `min:area_mm2`, "
       "`max:system_tops_per_w` and `max:inferences_per_s`"},
      {"best", Schema::string(),
       "Picks among all feasible points, and the first wins a tie; `max:system_tops_per_w` by "
       "default"},
      {"groups", Schema::flag(), "Also keeps each point's groups table"}};
  for (const RunOption& option : run_option_table()) keys.push_back(key_of(option));
  return keys;
}

std::vector<FileKey> variable_keys(std::string_view near) {
  std::vector<FileKey> keys;
  for (const RunOption& option : run_option_table()) {
    if (option.repeatable) continue;
    keys.push_back({key_of_option(option.name), option.takes.schema, std::string(option.help)});
  }
  for (FileKey& key : hardware_keys_near(near)) keys.push_back(std::move(key));
  return keys;
}

std::string sweep_schema() {
  std::vector<FileKey> definitions{
      {"several", Schema::matching("[.][.]|,"), "A range, or values with commas between them"},
      {"varied", varied_keys()},
      {"settings", fixed_settings()}};
  for (FileKey& key : variable_keys()) definitions.push_back(std::move(key));
  return Schema::map_with(sweep_file_keys()).document("cimsim sweep file", definitions);
}

}  // namespace cimsim
