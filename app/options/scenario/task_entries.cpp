#include "app/options/scenario/task_entries.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/options/option_key.h"
#include "app/options/scenario/scenario_keys.h"
#include "app/options/yaml_leaves.h"
#include "arch/file/amount.h"
#include "common/bundled.h"
#include "common/text.h"

namespace cimsim {
namespace {

void check_task_key(const std::string& key, const std::string& place) {
  if (const RunOption* option = option_of_run(key);
      option != nullptr && !why_not_for_task(*option).empty())
    throw InputError(place, fmt::format("a task takes no {}: {}", key, why_not_for_task(*option)));
  const std::vector<FileKey> keys = task_keys();
  if (std::ranges::count(keys, key, &FileKey::name) > 0) return;
  throw InputError(place, fmt::format("{} is no key of a task; {}", excerpt(key),
                                      suggestion(key, key_names(keys))));
}

bool takes_names(const std::string& key) {
  const RunOption* option = option_of_run(key);
  return option != nullptr && option->repeatable;
}

/// Nothing unless the text ends with a percent sign.
std::optional<Share> percentage(const YamlNode& value) {
  const std::string_view text = trim(value.text());
  if (!text.ends_with('%')) return std::nullopt;
  const double percent = parse_real(trim(text.substr(0, text.size() - 1))).value_or(0);
  if (percent <= 0 || percent > 100)
    value.fail("must be above 0% and at most 100%, not " + excerpt(text));
  return Share{.fraction = percent / 100};
}

Share read_core_share(const YamlNode& value) {
  if (const std::optional<Share> share = percentage(value)) return *share;
  return {value.positive_integer()};
}

Share read_sram_share(const YamlNode& value) {
  constexpr double kLargestSize = 1e15;
  if (const std::optional<Share> share = percentage(value)) return *share;
  const double size = read_amount(value, Dimension::size);
  if (size < 1 || size > kLargestSize)
    value.fail("must be a size that an SRAM can have, not " + excerpt(value.text()));
  return {static_cast<Count>(size)};
}

Count read_priority(const YamlNode& value) {
  if (value.integer() < -kLargestPriority || value.integer() > kLargestPriority)
    value.fail(fmt::format("must be from -{0} to {0}, not {1}", kLargestPriority, value.text()));
  return value.integer();
}

void check_task(const Task& task) {
  if (task.sram && task.cores.empty()) {
    throw InputError(task.where(),
                     "sram needs cores, since tasks that take turns share the SRAM; to leave room "
                     "for the others, use sram_share");
  }
  if (task.inputs.options.planning.objective == Objective::throughput) {
    throw InputError(task.where(),
                     "its frames run one at a time, so throughput is no objective for it; use "
                     "objective: latency, with warm: yes");
  }
}

}  // namespace

YamlNode::Entries assignments_in(const YamlNode& node) {
  YamlNode::Entries found;
  if (node.is_map()) {
    for (const auto& [name, value] : dotted_leaves(node))
      found.emplace_back(name, YamlNode::scalar(one_value(value), value.place(), value.key()));
    return found;
  }
  for (const YamlNode& item : node.is_list() ? node.items() : std::vector{node}) {
    const std::size_t equals = item.text().rfind('=');
    if (equals == std::string::npos)
      item.fail("must have the form NAME=VALUE, not " + excerpt(item.text()));
    found.emplace_back(trim(item.text().substr(0, equals)),
                       YamlNode::scalar(std::string(trim(item.text().substr(equals + 1))),
                                        item.place(), item.key()));
  }
  return found;
}

TaskEntries::TaskEntries(const YamlNode& task, const std::filesystem::path& folder) {
  for (const auto& [key, value] : task.entries()) {
    check_task_key(key, value.place());
    if (takes_names(key) || (key == "cores" && value.is_map())) {
      for (const auto& [name, leaf] : assignments_in(value)) entries_.push_back({key, name, leaf});
    } else if (key != "name") {
      entries_.push_back({key, "", value, folder});
    }
  }
  task.at("workload");  // which must be there
}

void TaskEntries::change(const std::string& text, const std::string& place) {
  const std::size_t key_end = text.find_first_of(".=");
  const std::size_t equals = text[key_end] == '=' ? key_end : text.rfind('=');
  const std::string key = key_of_option(trim(text.substr(0, key_end)));
  const std::string name(equals == key_end ? ""
                                           : trim(text.substr(key_end + 1, equals - key_end - 1)));
  check_task_key(key, place);
  if (key == "name") throw InputError(place, "a task keeps the name that its file gives it");
  if (key != "cores" && takes_names(key) == name.empty()) {
    throw InputError(place, fmt::format("write {}{}=VALUE, not {}", key,
                                        name.empty() ? ".NAME" : "", excerpt(text)));
  }
  std::erase_if(entries_, [&](const Entry& entry) {
    return entry.key == key && (entry.name == name || name.empty());
  });
  entries_.push_back(
      {key, name, YamlNode::scalar(std::string(trim(text.substr(equals + 1))), place, key)});
}

void TaskEntries::apply_option(const Entry& entry, Task& task) {
  const RunOption& option = *option_of_run(entry.key);
  std::string text = entry.value.text();
  if (option.repeatable) {
    text = entry.name + "=" + text;
  } else if (option.takes.names == Names::workload) {
    text = locate_file(Bundle::kWorkloads, text, entry.value.place(), entry.folder).string();
  } else if (option.takes.names == Names::file) {
    text = (entry.folder / text).string();
    task.inputs.files.add(text);
  }
  option.apply(task.inputs.options, YamlNode::scalar(text, entry.value.place(), entry.value.key()));
}

void TaskEntries::apply_to(Task& task) const {
  for (const Entry& entry : entries_) {
    if (entry.key == "priority") {
      task.priority = read_priority(entry.value);
    } else if (entry.key == "cores") {
      if (entry.name.empty() && entry.value.text() == "none") continue;
      task.cores[entry.name] = read_core_share(entry.value);
    } else if (entry.key == "sram") {
      task.sram = read_sram_share(entry.value);
    } else {
      apply_option(entry, task);
    }
  }
  if (task.inputs.options.planning.mapping &&
      std::ranges::count(entries_, "fusion", &Entry::key) > 0)
    throw InputError(task.where(), "mapping and fusion both choose the groups; keep one");
  check_task(task);
}

}  // namespace cimsim
