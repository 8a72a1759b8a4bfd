#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "mapper/graph/graph.h"

namespace cimsim {

/// What the command line may change about a workload. A name that matches nothing is an error.
struct WorkloadOptions {
  std::optional<Count> batch;
  std::map<std::string, Count> params;
  std::map<std::string, Shape> input_shapes;
  std::optional<Count> activation_bits;
  std::optional<Count> weight_bits;
  bool keep_layout_ops = false;
};

/// Reads a YAML workload, an ONNX model or a layer table, as the file's extension says.
Graph read_workload(const std::filesystem::path& path, const WorkloadOptions& options = {});

/// `source` stands for the file's name in messages.
Graph parse_workload_yaml(std::string_view text, const std::string& source,
                          const WorkloadOptions& options = {});

/// YAML that reads back as a graph with the same figures.
std::string workload_yaml(const Graph& graph);

}  // namespace cimsim
