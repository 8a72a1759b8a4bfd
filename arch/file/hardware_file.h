#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arch/spec/arch.h"

namespace cimsim {

/// Reads a hardware file, given as a path or a bundled name. Each override is "KEY=VALUE", as
/// after `--set`. Defaults that depend on other keys follow the overrides. Throws InputError.
Arch load_arch(const std::string& path_or_name, const std::vector<std::string>& overrides = {});

struct LoadedArch {
  Arch arch;
  std::vector<std::filesystem::path> files;  ///< the one named, those that it extends, and a trace
};

/// Likewise, for a caller that must not overwrite what it has read.
LoadedArch read_hardware_file(const std::string& path_or_name,
                              const std::vector<std::string>& overrides);

/// As `load_arch`, from text such as "extends: edge". Keys that it leaves out have their defaults.
Arch parse_arch(std::string_view yaml, const std::vector<std::string>& overrides = {});

/// A hardware file that states every key, and reads back as the same Arch. A comment in it
/// holds a digest of the other masters' trace, so that equal texts mean equal chips.
std::string arch_to_yaml(const Arch& arch);

/// A key of the hardware file.
struct SettingInfo {
  std::string key;    ///< "sram.size"
  std::string takes;  ///< its unit or its choices, in words
  std::string default_value;
  std::string help;
};

std::vector<SettingInfo> hardware_settings();

/// One value of one key, as a report shows it.
struct SettingValue {
  std::string column;            ///< "sram_size_bytes"
  std::optional<double> number;  ///< in the column's unit; nothing for a name or a choice
  std::string text;              ///< in its usual spelling
};

/// Throws InputError, starting with `place`, unless the key exists and can take the value.
/// Whether the value suits the other keys shows only when a file is loaded with it.
SettingValue check_setting(const std::string& key, const std::string& value,
                           const std::string& place);

struct PresetInfo {
  std::string name;
  std::string description;
};

/// The values of `ddr.preset`.
std::vector<PresetInfo> ddr_presets();

}  // namespace cimsim
