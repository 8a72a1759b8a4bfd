#include "driver/run_options.h"

#include <fmt/core.h>

namespace cimsim {

std::string overrides_text(const RunOptions& options) {
  std::string text;
  const auto add = [&text](const std::string& entry) { text += (text.empty() ? "" : ";") + entry; };
  for (const std::string& setting : options.settings) add(setting);
  for (const auto& [name, value] : options.reading.params) add(fmt::format("{}={}", name, value));
  for (const auto& [name, shape] : options.reading.input_shapes) add(name + "=" + to_string(shape));
  return text;
}

std::string fusion_name(const PlanOptions& options) {
  return std::string(options.mapping ? kMappingFileMode
                                     : kFusionNames[static_cast<std::size_t>(options.fusion)]);
}

}  // namespace cimsim
