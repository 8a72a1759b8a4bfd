#pragma once

#include <string_view>

#include "mapper/import/onnx/model.h"

// A TFLite file is read into plain data (file.h), and each operator is rewritten as ONNX nodes
// (rewriter.h). The ONNX importer does the rest, so both formats give a network the same figures.

namespace cimsim::tflite {

/// Throws InputError without the file's name.
onnx_import::Model parse_model(std::string_view bytes,
                               ConstantValues values = ConstantValues::small);

}  // namespace cimsim::tflite
