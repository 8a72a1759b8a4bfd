#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "mapper/import/onnx/model.h"
#include "mapper/import/tflite/file.h"

namespace cimsim::tflite {

using onnx_import::NodeAttribute;
using onnx_import::NodeAttributes;
using Names = std::vector<std::string>;

NodeAttribute whole(std::vector<Count> numbers);
NodeAttribute real(double number);
NodeAttribute word(std::string text);

/// A sound operator in a form that is not supported. The text goes on from its type: "with …".
class Obstacle : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Adds ONNX nodes and constants to a model. Methods return the name of the tensor that they make.
class NodeWriter {
 public:
  /// `name` goes to the first node that is not `aside`, and starts the names of the others.
  NodeWriter(onnx_import::Model& model, std::string name)
      : model_(&model), name_(std::move(name)) {}

  Names nodes(const std::string& type, Names inputs, NodeAttributes attributes, Count outputs);
  std::string node(const std::string& type, Names inputs, NodeAttributes attributes = {});
  /// A node that only prepares an operand.
  std::string aside(const std::string& type, Names inputs, NodeAttributes attributes = {});
  std::string constant(Dims dims, std::vector<double> values, Count type_code);
  std::string list(const std::vector<Count>& values);
  std::string index(Count value);
  std::string number(double value);
  void note(std::string text);

  std::string transposed(const std::string& x, std::vector<Count> order);
  /// `x` as the real numbers that the tensor's integers stand for.
  std::string dequantised(const std::string& x, const FileTensor& tensor);
  /// `x` rounded as the tensor is stored, if that is quantised.
  std::string rounded(const std::string& x, const FileTensor& tensor);

 private:
  std::string fresh_name();
  std::string with_scales(const std::string& type, const std::string& x, const FileTensor& tensor);

  onnx_import::Model* model_;
  std::string name_;
  bool name_is_taken_ = false;
};

/// One TFLite operator, as the function that rewrites it sees it. Its operands are real numbers,
/// with their channels last. Methods throw InputError without a place.
class Rewriter : public NodeWriter {
 public:
  /// `readable` has, for each of the file's tensors, the name of its real values.
  Rewriter(onnx_import::Model& model, const File& file, const Names& readable,
           const FileOperator& op);

  const FileOperator& op() const { return *op_; }
  bool has_input(Count index) const;
  const FileTensor& tensor(Count index) const;
  /// The same, for an operand that must have this many axes.
  const Dims& dims(Count index, Count rank) const;
  Count rank(Count index) const { return std::ssize(tensor(index).dims); }
  const std::string& input(Count index) const;
  /// Empty if it is left out.
  std::string optional_input(Count index) const { return has_input(index) ? input(index) : ""; }
  Names inputs() const;
  /// The elements of a short operand that must be stored in the file.
  std::vector<Count> stored(Count index) const;
  Count stored_number(Count index) const;
  const FileTensor& result(Count index = 0) const;

  /// Options, by the number of their field in the schema.
  Count integer(int field, std::int32_t fallback = 0) const;
  Count choice(int field) const;
  bool flag(int field) const { return choice(field) != 0; }
  double real_option(int field) const;
  std::vector<Count> integers(int field) const;

  /// An operand of four axes, with its channels second.
  std::string image(Count index);
  std::string with_channels_last(const std::string& x) { return transposed(x, {0, 2, 3, 1}); }
  /// `x` after the activation that this option names.
  std::string activated(const std::string& x, int field);

 private:
  const File* file_;
  const Names* readable_;
  const FileOperator* op_;
};

/// Returns a tensor for each of the operator's results.
using Rewrite = std::function<Names(Rewriter&)>;
/// By the operator's type.
using Rewrites = std::map<std::string, Rewrite, std::less<>>;

/// An operator that is one ONNX node with the same operands.
Rewrite same_as(const std::string& type, const NodeAttributes& attributes = {});

Rewrites arithmetic_rewrites();
Rewrites layer_rewrites();
Rewrites shaping_rewrites();
Rewrites slicing_rewrites();

/// What a tensor's name has before its first ';'. Converters list all that they fused there.
std::string short_name(const FileTensor& tensor);

}  // namespace cimsim::tflite
