#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "mapper/import/workload_source.h"

namespace cimsim {

/// A YAML workload, an ONNX or TFLite model, a config.json or a layer table, as the file's
/// extension says.
WorkloadSource open_workload(const std::filesystem::path& path,
                             ConstantValues values = ConstantValues::small);
Graph read_workload(const std::filesystem::path& path, const WorkloadOptions& options = {});

/// Whether files of this kind are meant to hold trained weights.
bool can_hold_weights(const std::filesystem::path& path);

/// `source` stands for the file's name in messages.
Graph parse_workload_yaml(std::string_view text, const std::string& source,
                          const WorkloadOptions& options = {});

/// YAML that reads back as a graph with the same figures.
std::string workload_yaml(const Graph& graph);
/// Likewise for a file that has given this graph. That of a config.json has blocks and parameters.
std::string workload_yaml(const Graph& graph, const std::filesystem::path& path,
                          const WorkloadOptions& options);

}  // namespace cimsim
