#pragma once

#include <filesystem>
#include <string>

#include "mapper/import/onnx/model.h"
#include "mapper/import/workload_source.h"

// A model is parsed (model.h), inlined and sorted (prepare.h), translated node by node into a
// draft while its constants are folded (nodes/), simplified (rules/), and emitted as a graph.

namespace cimsim {

using ModelParser = std::function<onnx_import::Model(std::string_view bytes)>;

/// A file of any format that can be parsed into ONNX's nodes.
WorkloadSource open_model(const std::filesystem::path& path, const ModelParser& parse);

/// `name` is the graph's. Errors name the node or the input, but no file.
Graph import_onnx(onnx_import::Model model, const std::string& name,
                  const WorkloadOptions& options = {});

}  // namespace cimsim
