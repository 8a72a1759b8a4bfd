#include "app/sweep/spec.h"

#include <algorithm>

#include "app/options/yaml_leaves.h"
#include "app/sweep/sweep_keys.h"
#include "common/text.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;

using Leaves = YamlNode::Entries;

Leaves leaves_of(const YamlNode& document, std::string_view section, const std::string& prefix) {
  const std::optional<YamlNode> map = document.find(section);
  return map ? dotted_leaves(*map, prefix) : Leaves{};
}

void read_fixed(const YamlNode& document, const fs::path& folder, SweepSpec& spec) {
  for (const RunOption& option : run_option_table()) {
    const std::string name = key_of_option(option.name);
    Leaves leaves;
    if (option.repeatable) {
      leaves = leaves_of(document, name, name == "set" ? "" : name + ".");
    } else if (const auto value = document.find(name)) {
      if (value->is_list()) value->fail("takes one value; put a list under vary");
      leaves.emplace_back(name, *value);
    }
    for (const auto& [key, value] : leaves) {
      spec.fixed.push_back(
          Axis::fixed(SweepKey(key, value.place()), one_value(value), value.place(), folder));
    }
  }
}

void read_varied(const YamlNode& document, const fs::path& folder, SweepSpec& spec) {
  for (const auto& [key, values] : leaves_of(document, "vary", "")) {
    SweepKey known(key, values.place());
    std::vector<std::string> items;
    for (const YamlNode& item : listed(values)) items.push_back(one_value(item));
    spec.varied.emplace_back(std::move(known), items, values.place(), folder);
  }
  const auto together = document.find("together");
  if (!together) return;
  const bool nested =
      together->is_list() && std::ranges::any_of(together->items(), &YamlNode::is_list);
  spec.together = nested ? together->items() : std::vector{*together};
}

}  // namespace

std::vector<YamlNode> listed(const YamlNode& node) {
  if (node.is_list()) return node.items();
  std::vector<YamlNode> items;
  std::string item;
  for (const std::string& part : split(node.text(), ',')) {
    item += item.empty() ? part : "," + part;
    if (trim(item).starts_with('[') && item.find(']') == std::string::npos) continue;
    items.push_back(YamlNode::scalar(std::string(trim(item)), node.place(), node.key()));
    item.clear();
  }
  if (!item.empty()) node.fail("has a [ that is never closed");
  return items;
}

SweepSpec read_sweep_file(const fs::path& path) {
  const YamlNode document = YamlNode::read_file(path);
  check_version(document, kSweepVersion);
  document.allow_keys(key_names(sweep_file_keys()));
  SweepSpec spec{.file = path};
  read_fixed(document, path.parent_path(), spec);
  read_varied(document, path.parent_path(), spec);
  if (const auto sample = document.find("sample")) spec.sample = sample->positive_integer();
  if (const auto seed = document.find("seed")) spec.seed = seed->integer();
  if (const auto require = document.find("require")) spec.requirements = listed(*require);
  if (const auto pareto = document.find("pareto")) spec.pareto = listed(*pareto);
  if (const auto groups = document.find("groups")) spec.groups = groups->boolean();
  if (const auto allow = document.find("allow_unbuildable"))
    spec.allows_unbuildable = allow->boolean();
  spec.best = document.find("best");
  return spec;
}

SweepSpec overridden(SweepSpec file, const SweepSpec& command_line) {
  const auto is_restated = [&command_line](const Axis& axis) {
    const auto same = [&axis](const Axis& other) {
      return other.key().name() == axis.key().name();
    };
    return std::ranges::any_of(command_line.fixed, same) ||
           std::ranges::any_of(command_line.varied, same);
  };
  const auto append = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  std::erase_if(file.fixed, is_restated);
  std::erase_if(file.varied, is_restated);
  append(file.fixed, command_line.fixed);
  append(file.varied, command_line.varied);
  append(file.together, command_line.together);
  append(file.requirements, command_line.requirements);
  if (command_line.sample) file.sample = command_line.sample;
  if (command_line.seed) file.seed = command_line.seed;
  if (!command_line.pareto.empty()) file.pareto = command_line.pareto;
  if (command_line.best) file.best = command_line.best;
  file.groups = file.groups || command_line.groups;
  file.allows_unbuildable = file.allows_unbuildable || command_line.allows_unbuildable;
  return file;
}

}  // namespace cimsim
