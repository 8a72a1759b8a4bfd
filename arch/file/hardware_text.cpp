// What follows from the declarations of the keys: the resolved file and the list of keys.
#include <fmt/core.h>

#include <algorithm>

#include "arch/file/ddr_presets.h"
#include "arch/file/hardware_file.h"
#include "arch/file/settings.h"
#include "common/text.h"

namespace cimsim {

std::string arch_to_yaml(const Arch& arch) {
  Arch copy = arch;
  std::string yaml = fmt::format("version: {}\n", kHardwareVersion);
  std::vector<std::string> previous;
  for (const Setting& setting : settings_of(copy)) {
    if (!applies_to(setting.applies, arch.macro)) continue;
    const std::vector<std::string> path = split(setting.key, '.');
    auto depth = static_cast<std::size_t>(std::ranges::mismatch(path, previous).in1 - path.begin());
    for (; depth + 1 < path.size(); ++depth) {
      yaml += fmt::format("{:{}}{}:\n", "", 2 * depth, path[depth]);
    }
    yaml += fmt::format("{:{}}{}: {}\n", "", 2 * depth, path.back(),
                        setting.domain.write(setting.field.get()));
    previous = path;
  }
  return yaml;
}

std::vector<SettingInfo> hardware_settings() {
  Arch arch;
  std::vector<SettingInfo> infos;
  for (const Setting& setting : settings_of(arch)) {
    std::string help(setting.help);
    if (setting.applies == Applies::analog) help += " (analog kinds)";
    if (setting.applies == Applies::digital) help += " (`sram-digital`)";
    if (setting.applies == Applies::non_volatile) help += " (`rram`, `pcm`)";
    infos.push_back(
        {std::string(setting.key), setting.domain.describe(), std::string(setting.fallback), help});
  }
  return infos;
}

SettingValue check_setting(const std::string& key, const std::string& value,
                           const std::string& place) {
  Arch arch;
  const std::vector<Setting> settings = settings_of(arch);
  const Domain& domain = find_setting(settings, key, place).domain;
  const Value read = domain.read(YamlNode::scalar(value, place, key));
  const ReportUnit unit = report_unit(domain.dimension);
  SettingValue result{.column = key + std::string(unit.column_suffix),
                      .text = domain.form == Domain::Form::text ? read.text : domain.write(read)};
  std::ranges::replace(result.column, '.', '_');
  if (domain.is_numeric() && read.number) {
    // Fifteen digits drop the rounding error of the change of unit.
    result.number = parse_real(fmt::format("{:.15g}", *read.number * unit.per_base_unit));
  } else if (domain.word == "none") {
    result.number = 0;
  }
  return result;
}

std::vector<PresetInfo> ddr_presets() {
  std::vector<PresetInfo> presets;
  for (const std::string_view name : ddr_preset_names()) {
    presets.push_back({std::string(name), std::string(ddr_preset(name).description)});
  }
  return presets;
}

}  // namespace cimsim
