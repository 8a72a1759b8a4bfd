#pragma once

#include <string_view>
#include <vector>

namespace cimsim {

struct DdrPreset {
  std::string_view name;
  std::string_view description;
  std::string_view energy_source;
  std::string_view yaml;  ///< the keys of a hardware file's `ddr` section
  std::string_view base;  ///< the `yaml` of another preset, for the keys that this one leaves out
};

std::vector<std::string_view> ddr_preset_names();
const DdrPreset& ddr_preset(std::string_view name);

}  // namespace cimsim
