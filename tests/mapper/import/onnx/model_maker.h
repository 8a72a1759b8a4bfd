#pragma once

#include <string>
#include <vector>

#include "mapper/import/onnx/onnx.h"

namespace cimsim::onnx_import {

NodeAttribute ints(std::vector<Count> numbers);
NodeAttribute real(double number);
NodeAttribute text(std::string word);

inline constexpr Count kFloatCode = 1;
inline constexpr Count kInt8Code = 3;
inline constexpr Count kInt16Code = 5;
inline constexpr Count kInt64Code = 7;
inline constexpr Count kInt4Code = 22;

/// Builds a model as an exporter would. Methods return the name of the tensor that they make.
class ModelMaker {
 public:
  explicit ModelMaker(Count opset = 17) { model.opset = opset; }

  std::string input(const std::string& name, const Dims& dims, Count type_code = kFloatCode);
  /// Each axis is a number or a symbol.
  std::string dynamic_input(const std::string& name, const std::vector<std::string>& axes);
  /// With `pattern` as its values.
  std::string weights(const Dims& dims, Count type_code = kFloatCode);
  std::string stored(Dims dims, std::vector<double> values, Count type_code = kFloatCode);
  std::string number(double value) { return stored({}, {value}); }
  std::string list(const std::vector<Count>& values);

  /// The type may start with a domain. The node is named after its type: "Conv1", "Conv2".
  std::string node(const std::string& type, std::vector<std::string> inputs,
                   NodeAttributes attributes = {});
  /// Gives the last node another output.
  std::string extra_output(const std::string& name);
  void output(const std::string& name) { model.graph.outputs.push_back({.name = name}); }

  /// Imports the model, with the last node's result as its output unless it has others.
  Graph import(const WorkloadOptions& options = {}) const;

  Model model;

 private:
  std::map<std::string, int> uses_;
};

/// Fixed values between -1 and 1, which differ with the count.
std::vector<double> pattern(Count count);
/// "conv relu"
std::string types_of(const Graph& graph);
/// The first output, with `pattern` as every input.
std::vector<double> first_result(const Graph& graph);
double largest_difference(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace cimsim::onnx_import
