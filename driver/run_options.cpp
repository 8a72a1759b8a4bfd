#include "driver/run_options.h"

#include <fmt/core.h>
#include "common/error.h"
#include "mapper/graph/conv_transform.h"

namespace cimsim {

void refuse_throughput(const RunOptions& options, std::string_view command) {
  if (options.planning.objective != Objective::throughput) return;
  throw InputError("--objective throughput",
                   std::string(command) +
                       " judges plans by their latency, not by the rate of a stream; use another "
                       "objective, or cimsim sweep --vary fusion=...");
}

std::string overrides_text(const RunOptions& options) {
  std::string text;
  const auto add = [&text](const std::string& entry) { text += (text.empty() ? "" : ";") + entry; };
  for (const std::string& setting : options.settings) add(setting);
  for (const auto& [name, value] : options.reading.params) add(fmt::format("{}={}", name, value));
  for (const auto& [name, shape] : options.reading.input_shapes) add(name + "=" + to_string(shape));
  for (const auto& [name, value] : options.reading.fixed_inputs)
    add(fmt::format("{}={}", name, value));
  for (const auto& [type, known] : options.reading.known_types)
    add(fmt::format("{}={}", type, known));
  const RewriteOptions& rewrites = options.reading.rewrites;
  if (rewrites.conv != ConvMethod::direct) add("conv=" + method_name(rewrites.conv));
  for (const Override& change : rewrites.overrides) add(change.text);
  std::string outputs;
  for (const std::string& name : options.reading.outputs)
    outputs += (outputs.empty() ? "outputs=" : ",") + name;
  if (!outputs.empty()) add(outputs);
  return text;
}

std::string fusion_name(const PlanOptions& options) {
  return std::string(options.mapping ? kMappingFileMode
                                     : kFusionNames[static_cast<std::size_t>(options.fusion)]);
}

}  // namespace cimsim
