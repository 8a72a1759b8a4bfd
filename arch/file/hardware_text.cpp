// What follows from the declarations of the keys: the resolved file and the list of keys.
#include <fmt/core.h>

#include <algorithm>

#include "arch/file/ddr_presets.h"
#include "arch/file/hardware_file.h"
#include "arch/file/kind_settings.h"
#include "arch/spec/core_kinds.h"
#include "arch/spec/ddr_access.h"
#include "common/text.h"

namespace cimsim {
namespace {

/// Nests dotted keys. Those of one section must follow each other.
class SettingsWriter {
 public:
  void add(std::string_view key, const Setting& setting) {
    const std::vector<std::string> path = split(key, '.');
    auto depth =
        static_cast<std::size_t>(std::ranges::mismatch(path, previous_).in1 - path.begin());
    for (; depth + 1 < path.size(); ++depth) {
      yaml_ += fmt::format("{:{}}{}:\n", "", 2 * depth, yaml_quote(path[depth]));
    }
    std::string value = setting.domain.write(setting.field.get());
    // To a reader of YAML 1.1, a bare 2:4 is the number 124.
    if (setting.domain.form == Domain::Form::choice && value.find(':') != std::string::npos)
      value = yaml_quote(value);
    yaml_ += fmt::format("{:{}}{}: {}\n", "", 2 * depth, path.back(), value);
    previous_ = path;
  }

  const std::string& yaml() const { return yaml_; }

 private:
  std::string yaml_ = fmt::format("version: {}\n", kHardwareVersion);
  std::vector<std::string> previous_;
};

std::string_view scope_of(Applies applies) {
  constexpr std::array<std::string_view, 7> kScopes{"",
                                                    " (analog kinds)",
                                                    " (digital kinds)",
                                                    " (`rram`, `pcm`)",
                                                    " (not `mac-array`)",
                                                    " (not `port`)",
                                                    " (`port`)"};
  return kScopes[static_cast<std::size_t>(applies)];
}

}  // namespace

std::string arch_to_yaml(const Arch& arch) {
  SettingsWriter writer;
  Arch copy = arch;
  for (const Setting& setting : settings_of(copy)) {
    const bool left_to_kinds = setting.per_kind && !arch.named_kinds.empty();
    if (!left_to_kinds && applies_to(setting.applies, arch)) writer.add(setting.key, setting);
  }
  for (const CoreKind& kind : arch.named_kinds) {
    Arch alone = with_only(arch, kind);
    for (const Setting& setting : kind_settings_of(alone)) {
      if (applies_to(setting.applies, alone))
        writer.add(key_of_kind(kind.name, setting.key), setting);
    }
  }
  const TrafficTrace* trace = arch.ddr.other_traffic.trace.get();
  if (trace == nullptr) return writer.yaml();
  return writer.yaml() + fmt::format("# The trace's text had the digest {:016x}.\n", trace->digest);
}

std::vector<SettingInfo> hardware_settings() {
  Arch arch;
  std::vector<SettingInfo> infos;
  for (const Setting& setting : settings_of(arch)) {
    const std::string help = fmt::format("{}{}", setting.help, scope_of(setting.applies));
    infos.push_back(
        {std::string(setting.key), setting.domain.describe(), std::string(setting.fallback), help});
  }
  return infos;
}

SettingValue check_setting(const std::string& key, const std::string& value,
                           const std::string& place) {
  Arch arch;
  const std::optional<KindKey> in_kind = split_kind_key(key);
  const std::vector<Setting> settings = in_kind ? kind_settings_of(arch) : settings_of(arch);
  const Domain& domain =
      (in_kind ? find_kind_setting(settings, *in_kind, place) : find_setting(settings, key, place))
          .domain;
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
