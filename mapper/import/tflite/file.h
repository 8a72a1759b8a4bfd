#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mapper/import/onnx/dims.h"
#include "mapper/import/tflite/flat_table.h"

// The first subgraph of a TFLite file as plain data. It points into the file's bytes.

namespace cimsim::tflite {

using onnx_import::Dims;

struct FileTensor {
  std::string name;  ///< printable, and unlike any other's
  Dims dims;
  Dims signature;       ///< the same, with −1 for a dynamic axis
  Count type_code = 1;  ///< ONNX's
  std::string_view data;
  /// Its data is sparse, has scales in blocks, or lies in another file. Only the shape is read.
  bool is_opaque = false;
  bool is_variable = false;
  /// One, or one for each index of `scale_axis`. None if it is not quantised.
  std::vector<double> scales;
  std::vector<double> zero_points;
  Count scale_axis = 0;
};

struct FileOperator {
  std::string type;           ///< "CONV_2D", or a custom operator's own name
  std::vector<Count> inputs;  ///< −1 is one that is left out
  std::vector<Count> outputs;
  FlatTable options;
  std::string_view custom_options;
};

struct File {
  std::vector<FileTensor> tensors;
  std::vector<FileOperator> operators;
  std::vector<Count> inputs;
  std::vector<Count> outputs;
  Count signatures = 0;
};

/// Every index in the result is valid. Throws InputError without the file's name.
File read_file(std::string_view bytes);

bool holds_numbers(const FileTensor& tensor);
/// A constant's elements as they are stored; none if the file has none.
std::vector<double> elements_of(const FileTensor& tensor);

}  // namespace cimsim::tflite
