#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "mapper/import/workload_options.h"

namespace cimsim {

/// Reads a YAML workload, an ONNX model or a layer table, as the file's extension says.
Graph read_workload(const std::filesystem::path& path, const WorkloadOptions& options = {});

/// `source` stands for the file's name in messages.
Graph parse_workload_yaml(std::string_view text, const std::string& source,
                          const WorkloadOptions& options = {});

/// YAML that reads back as a graph with the same figures.
std::string workload_yaml(const Graph& graph);

}  // namespace cimsim
