#include "app/sweep/key.h"

#include <algorithm>

#include "arch/file/hardware_file.h"
#include "common/text.h"

namespace cimsim {
namespace {

const RunOption& option_named(std::string_view name) {
  return *std::ranges::find(run_option_table(), name, &RunOption::name);
}

}  // namespace

bool takes_name_in_key(const RunOption& option) {
  return option.repeatable && option.step != Step::hardware;
}

SweepKey::SweepKey(const std::string& name, const std::string& place) : name_(name) {
  std::vector<std::string> known;
  for (const RunOption& option : run_option_table()) {
    const std::string key = key_of_option(option.name);
    if (!option.repeatable && key_of_option(name) == key) {
      name_ = key;
      option_ = &option;
      return;
    }
    if (takes_name_in_key(option) && name.starts_with(key + ".")) {
      prefix_ = name.substr(key.size() + 1) + "=";
      option_ = &option;
      return;
    }
    if (!option.repeatable) known.push_back(key);
  }
  for (const SettingInfo& setting : hardware_settings()) known.push_back(setting.key);
  // The keys of a kind of core are checked with their values.
  if (std::ranges::find(known, name) == known.end() && !name.starts_with("cores.")) {
    const auto nearest = nearest_name(name, {known.begin(), known.end()});
    throw InputError(place, excerpt(name) + " is neither a hardware setting nor an option; " +
                                (nearest ? "did you mean " + *nearest + "?"
                                         : "for a workload's parameter write param.NAME"));
  }
  prefix_ = name + "=";
  option_ = &option_named("set");
}

bool SweepKey::names_files() const {
  const Names names = option_->takes.names;
  return names == Names::file || names == Names::workload || names == Names::chip ||
         name_ == "ddr.other_traffic.trace";
}

void SweepKey::apply(RunOptions& options, const std::string& value,
                     const std::string& place) const {
  option_->apply(options, YamlNode::scalar(prefix_ + value, place, name_));
}

SweepKey::Cell SweepKey::cell(const std::string& value, const std::string& place) const {
  if (is_hardware_setting()) {
    const SettingValue setting = check_setting(name_, value, place);
    return {setting.column, setting.number ? Value(*setting.number) : Value(setting.text)};
  }
  RunOptions trial;
  apply(trial, value, place);
  if (names_files()) return {name_ + "_file", value};
  std::string column = name_;
  std::ranges::replace(column, '.', '_');
  const auto number = parse_integer(value);
  return {column, number ? Value(*number) : Value(value)};
}

}  // namespace cimsim
