// What follows from the declarations of the keys: the resolved file, the key list and the schema.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "arch/ddr_presets.h"
#include "arch/hardware_file.h"
#include "arch/settings.h"
#include "common/text.h"

namespace cimsim {
namespace {

using Form = Domain::Form;

/// For the text of declarations, which holds no control characters.
std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string json_enum(const std::vector<std::string_view>& names) {
  return fmt::format(R"("enum": ["{}"])", fmt::join(names, R"(", ")"));
}

std::string number_schema(const Domain& domain) {
  std::vector<std::string> forms;
  if (takes_bare_number(domain.dimension)) {
    forms.push_back(fmt::format(R"("type": "{}", "minimum": {}, "maximum": {})",
                                domain.form == Form::whole ? "integer" : "number", domain.least,
                                domain.most));
  }
  if (domain.dimension != Dimension::none) {
    forms.push_back(fmt::format(R"("type": "string", "pattern": "^[0-9.][0-9._eE+-]* *({})$")",
                                fmt::join(unit_names(domain.dimension), "|")));
  }
  if (!domain.word.empty()) forms.push_back(json_enum({domain.word}));
  if (forms.size() == 1) return forms.front();
  return fmt::format(R"("anyOf": [{{{}}}])", fmt::join(forms, "}, {"));
}

std::string domain_schema(const Domain& domain) {
  if (domain.form == Form::choice) return json_enum(domain.choices);
  if (domain.form == Form::flag) return R"("type": "boolean")";
  if (domain.form == Form::text) return R"("type": ["string", "number"])";
  if (domain.form == Form::choice_list) {
    return fmt::format(R"("type": "array", "uniqueItems": true, "items": {{{}}})",
                       json_enum(domain.choices));
  }
  return number_schema(domain);
}

/// The JSON members for `settings`, whose keys share their first `prefix` characters.
std::string schema_properties(std::span<const Setting> settings, std::size_t prefix,
                              const std::string& indent) {
  std::vector<std::string> members;
  while (!settings.empty()) {
    const Setting& first = settings.front();
    const std::size_t dot = first.key.find('.', prefix);
    const std::string_view name = first.key.substr(prefix, dot - prefix);
    std::size_t length = 1;
    std::string body;
    if (dot == std::string_view::npos) {
      const std::string help = fmt::format("{}. Default: {}", first.help, first.fallback);
      body =
          fmt::format(R"("description": {}, {})", json_string(help), domain_schema(first.domain));
    } else {
      const std::string_view section = first.key.substr(0, dot + 1);
      while (length < settings.size() && settings[length].key.starts_with(section)) ++length;
      body = fmt::format(R"("type": "object", "additionalProperties": false, "properties": {{)"
                         "\n{}\n{}}}",
                         schema_properties(settings.first(length), dot + 1, indent + "  "), indent);
    }
    members.push_back(fmt::format(R"({}"{}": {{{}}})", indent, name, body));
    settings = settings.subspan(length);
  }
  return fmt::format("{}", fmt::join(members, ",\n"));
}

}  // namespace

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
                      .text = domain.form == Form::text ? read.text : domain.write(read)};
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

std::string hardware_schema() {
  Arch arch;
  return fmt::format(R"({{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "cimsim hardware file",
  "type": "object",
  "additionalProperties": false,
  "properties": {{
    "version": {{"description": "The format's version", "type": "integer", "minimum": 1, "maximum": {}}},
    "extends": {{"description": "A file or a bundled chip to start from", "type": "string"}},
{}
  }}
}}
)",
                     kHardwareVersion, schema_properties(settings_of(arch), 0, "    "));
}

}  // namespace cimsim
