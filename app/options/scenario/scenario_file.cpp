#include "app/options/scenario/scenario_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/options/option_key.h"
#include "app/options/scenario/scenario_keys.h"
#include "app/options/scenario/task_entries.h"
#include "arch/file/amount.h"
#include "arch/file/hardware_file.h"
#include "common/bundled.h"
#include "common/text.h"

namespace cimsim {
namespace {

namespace fs = std::filesystem;

// Each is planned, and has a window in the sequencer.
constexpr std::size_t kMostTasks = 256;

std::string name_of_task(const YamlNode& task) {
  const std::optional<YamlNode> stated = task.find("name");
  if (!stated) return fs::path(task.at("workload").text()).stem().string();
  if (trim(stated->text()).empty() || stated->text() == "*")
    stated->fail("cannot be empty or *; choose a word");
  return stated->text();
}

std::vector<std::string> task_names(const YamlNode& tasks) {
  if (tasks.items().empty() || tasks.items().size() > kMostTasks)
    tasks.fail(fmt::format("must list from 1 to {} networks", kMostTasks));
  std::vector<std::string> names;
  for (const YamlNode& task : tasks.items()) {
    const std::string name = name_of_task(task);
    if (std::ranges::count(names, name) > 0) {
      throw InputError(
          task.place(),
          fmt::format("two tasks are called {}; give each a name of its own", excerpt(name)));
    }
    names.push_back(name);
  }
  return names;
}

/// "detect.fps=60". A name may have dots itself, so the longest that fits is meant.
void change_tasks(const std::string& text, const std::vector<std::string>& names,
                  std::vector<TaskEntries>& tasks) {
  const std::string place = "--task";
  std::string meant = text.starts_with("*.") ? "*" : "";
  for (const std::string& name : names) {
    if (text.starts_with(name + ".") && name.size() > meant.size()) meant = name;
  }
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos || text.find('.') > equals)
    throw InputError(place, "must have the form NAME.KEY=VALUE, not " + excerpt(text));
  if (meant.empty()) {
    const std::string typed = text.substr(0, text.find('.'));
    throw InputError(place, fmt::format("the scenario has no task {}; {}", excerpt(typed),
                                        suggestion_among(typed, names)));
  }
  for (std::size_t task = 0; task < names.size(); ++task) {
    if (meant == "*" || meant == names[task])
      tasks[task].change(text.substr(meant.size() + 1), place);
  }
}

void read_chip_keys(const YamlNode& document, const fs::path& folder, RunOptions& chip) {
  if (const auto arch = document.find("arch"))
    chip.arch = locate_file(Bundle::kHardware, arch->text(), arch->place(), folder).string();
  const std::optional<YamlNode> settings = document.find("set");
  if (!settings) return;
  for (const auto& [key, value] : assignments_in(*settings)) {
    // Of all settings, only a trace of other masters names a file.
    const bool is_beside = key.ends_with(".trace") && fs::exists(folder / value.text());
    const std::string text = is_beside ? (folder / value.text()).string() : value.text();
    check_setting(key, text, value.place());
    chip.settings.push_back(fmt::format("{}={}", key, text));
  }
}

}  // namespace

void override_chip(Scenario& scenario, const RunOptions& options) {
  RunOptions& own = scenario.common.options;
  if (!options.arch.empty()) own.arch = options.arch;
  const auto key_of = [](const std::string& setting) {
    return setting.substr(0, setting.find('='));
  };
  for (const std::string& setting : options.settings)
    std::erase_if(own.settings, [&](const auto& old) { return key_of(old) == key_of(setting); });
  own.settings.insert(own.settings.end(), options.settings.begin(), options.settings.end());
}

Scenario read_scenario(const RunOptions& options) {
  const fs::path path = locate_file(Bundle::kScenarios, options.scenario);
  const YamlNode document = YamlNode::read_file(path);
  check_version(document, kScenarioVersion);
  document.allow_keys(key_names(scenario_file_keys()));

  const std::optional<YamlNode> name = document.find("name");
  Scenario scenario{.name = name ? name->text() : path.stem().string()};
  scenario.common.files.add(path);
  scenario.common.options.command = RunCommand::scenario;
  scenario.common.options.scenario = path.string();
  scenario.common.options.label = options.label;
  scenario.common.options.task_settings = options.task_settings;
  read_chip_keys(document, path.parent_path(), scenario.common.options);
  if (const auto duration = document.find("duration")) {
    scenario.duration = Seconds(read_amount(*duration, Dimension::time));
    if (scenario.duration <= Seconds(0)) duration->fail("must be above 0");
  }

  const YamlNode listed = document.at("tasks");
  std::vector<TaskEntries> entries;
  for (const YamlNode& task : listed.items()) entries.emplace_back(task, path.parent_path());
  const std::vector<std::string> names = task_names(listed);
  std::vector<std::string> changes = options.task_settings;
  std::ranges::stable_partition(changes, [](const auto& text) { return text.starts_with("*."); });
  for (const std::string& change : changes) change_tasks(change, names, entries);
  for (std::size_t index = 0; index < names.size(); ++index) {
    Task& task = scenario.tasks.emplace_back(Task{names[index], listed.items()[index].place()});
    task.inputs.options.planning.second_thread = options.planning.second_thread;
    entries[index].apply_to(task);
  }
  return scenario;
}

}  // namespace cimsim
