#pragma once

#include <map>
#include <string>
#include <vector>

#include "mapper/import/onnx/model.h"
#include "mapper/import/workload_options.h"

// Changes to a model before it is translated. They throw InputError without the file's name.

namespace cimsim::onnx_import {

/// --op-as: gives the nodes of each type another one.
void read_operators_as(Model& model, const std::map<std::string, std::string>& known_types);

/// --value: turns scalar inputs into constants.
void fix_values(Body& graph, const std::map<std::string, double>& values);

/// --outputs: makes these tensors, or these nodes' results, the only outputs.
void end_at(Body& graph, const std::vector<std::string>& names);
/// Of a sorted graph: those that nothing reads and no option names, so that they need no size.
void drop_unread_inputs(Body& graph, const WorkloadOptions& options);

/// An image decoder at an input, or an encoder at an output, is the host's work. The decoded image
/// becomes the input, and takes its size out of `options`.
void cut_off_codecs(Model& model, WorkloadOptions& options);

}  // namespace cimsim::onnx_import
