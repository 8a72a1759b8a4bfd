#pragma once

#include <filesystem>
#include <string>

#include "mapper/import/onnx/model.h"
#include "mapper/import/workload_source.h"

// A model is parsed (model.h), inlined and sorted (prepare.h), translated node by node into a
// draft while its constants are folded (nodes/), simplified (rules/), and emitted as a graph.

namespace cimsim {

WorkloadSource open_onnx(const std::filesystem::path& path, ConstantValues values);

/// `name` is the graph's. Errors name the node or the input, but no file.
Graph import_onnx(onnx_import::Model model, const std::string& name,
                  const WorkloadOptions& options = {});

}  // namespace cimsim
