#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/import/onnx/dims.h"
#include "mapper/import/workload_options.h"

// An ONNX file as plain data, so that only one source file needs ONNX's headers.

namespace cimsim::onnx_import {

/// Larger constants keep their shape and lose their values, which no figure depends on.
inline constexpr Count kMaxKnownElements = Count{1} << 16;

inline constexpr Count kMaxValuedElements = Count{1} << 28;

/// The largest constant that keeps its values.
constexpr Count most_known_elements(ConstantValues values) {
  return values == ConstantValues::all ? kMaxValuedElements : kMaxKnownElements;
}

struct ElementType {
  enum class Kind { real, integer, boolean };

  Kind kind = Kind::real;
  Count bits = 32;
  bool is_unsigned = false;

  /// From ONNX's number for the type. Throws InputError for text and complex numbers.
  static ElementType from_code(Count code);
  /// A type that only a quantiser gives a tensor.
  bool is_quantised() const { return kind != Kind::boolean && bits <= 8; }
  friend bool operator==(const ElementType&, const ElementType&) = default;
};

inline constexpr ElementType kInt64{ElementType::Kind::integer, 64};
inline constexpr ElementType kBoolean{ElementType::Kind::boolean, 8};

struct StoredTensor {
  std::string name;
  Dims dims;
  Count type_code = 1;
  std::vector<double> values;  ///< empty if they are absent or too many
};

struct DeclaredAxis {
  std::optional<Count> extent;
  std::string symbol;
  bool is_zero = false;  ///< which most exporters mean as unknown
};

/// What the file says about an input, an output or an intermediate result.
struct Declaration {
  std::string name;
  Count type_code = 1;
  bool is_tensor = true;
  std::optional<std::vector<DeclaredAxis>> axes;
};

struct Body;

/// A single number is a list of one. Integers are among the reals too.
struct NodeAttribute {
  std::vector<Count> integers;
  std::vector<double> reals;
  std::vector<std::string> texts;
  std::optional<StoredTensor> tensor;
  std::shared_ptr<Body> body;
  std::string reference;  ///< in a function: the caller's attribute that this stands for
};

using NodeAttributes = std::map<std::string, NodeAttribute, std::less<>>;

struct Node {
  std::string name;    ///< its first output's, if the file gives none
  std::string domain;  ///< empty for the standard operators
  std::string type;
  std::vector<std::string> inputs;  ///< an empty name is an operand that is left out
  std::vector<std::string> outputs;
  NodeAttributes attributes;
  std::string written_type;  ///< the file's own, if --op-as has replaced it
  std::string obstacle;      ///< why a type that is supported in other forms is not in this one

  std::string full_type() const { return domain.empty() ? type : domain + "." + type; }
};

/// The main graph, a branch of an If, or the body of a loop.
struct Body {
  std::vector<Declaration> inputs;
  std::vector<Declaration> outputs;
  std::vector<Declaration> intermediates;
  std::vector<StoredTensor> initializers;
  std::vector<Node> nodes;
};

struct Function {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  NodeAttributes defaults;
  std::vector<Node> nodes;
};

struct Model {
  Count opset = 0;  ///< of the standard operators
  Body graph;
  std::map<std::string, Function> functions;  ///< by `Node::full_type`
  std::vector<std::string> side_files;  ///< that it names for its tensors, whether read or not
  std::vector<std::string> notes;       ///< what has been assumed or changed so far
};

/// Small tensors in external files are read from `folder`, where they are there. Throws InputError
/// without a place.
Model parse_model(std::string_view bytes, const std::filesystem::path& folder,
                  ConstantValues values = ConstantValues::small);
/// A file that holds one tensor, as ONNX's tests keep their data.
StoredTensor parse_tensor(std::string_view bytes);

}  // namespace cimsim::onnx_import
