#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "mapper/import/onnx/tensor_ops.h"

namespace cimsim::onnx_import {

/// The most steps of a recurrent layer or a loop.
inline constexpr Count kMaxSteps = 50'000;

/// What the nodes of one model share while they are translated.
struct Scope {
  Draft draft;
  Count opset = 0;
  bool keep_layout_ops = false;
  bool has_declared_sizes = true;  ///< no option has changed the shape of an input
  /// The batch that the file fixes and the one that replaces it; equal if it is not replaced.
  Count stored_batch = 1;
  Count batch = 1;
  std::unordered_map<std::string, Value*> tensors;
  std::unordered_map<std::string, Values> sequences;
  /// For each result of a QuantizeLinear, the width that its input had before.
  std::unordered_map<std::string, std::optional<Count>> widths_before_quantiser;
  /// The shapes that the file declares, with −1 for what is dynamic.
  std::unordered_map<std::string, Dims> declared;
  /// What an If or a Loop tests at run time. No output reads these, but they must be computed.
  Values conditions;

  /// For the nodes that hold graphs. It leaves the results in the scope, by name.
  void (*translate_nodes)(Scope&, const Body&) = nullptr;

  Count open_loops = 0;
  Count unrolled_nodes = 0;
  /// The constants that a loop's steps share: stored ones, and the results of a node on constants.
  std::unordered_map<const StoredTensor*, Value*> initializers;
  std::map<std::pair<const Node*, std::string>, Values> folded;
};

/// One node, as its translator sees it. Methods throw InputError without a place.
class Call {
 public:
  Call(Scope& scope, const Node& node) : scope_(&scope), node_(&node) {}

  Scope& scope() const { return *scope_; }
  Draft& draft() const { return scope_->draft; }
  const Node& node() const { return *node_; }
  Count opset() const { return scope_->opset; }

  Count input_count() const { return std::ssize(node_->inputs); }
  bool has_input(Count index) const;
  Value* input(Count index) const;
  /// The same, for an operand whose rank must be from `least` to `most`.
  Value* input(Count index, Count least, Count most = kMaxRank) const;
  /// Null if it is left out.
  Value* optional_input(Count index) const { return has_input(index) ? input(index) : nullptr; }
  Values inputs() const;
  /// One more than the last operand that has been asked for.
  Count operands_read() const { return operands_read_; }
  /// The elements of an operand that decides a shape, and so must be a known constant.
  const std::vector<double>& known_reals(Count index) const;
  std::vector<Count> known_integers(Count index) const;
  Count known_integer(Count index) const;
  /// What older opsets give as an attribute and newer ones as an operand. Empty if neither does.
  std::vector<Count> integers_from(const std::string& attribute, Count index) const;

  bool has(const std::string& attribute) const { return node_->attributes.contains(attribute); }
  Count integer(const std::string& attribute) const;
  Count integer(const std::string& attribute, Count fallback) const;
  /// A required attribute that counts something.
  Count positive(const std::string& attribute) const;
  bool flag(const std::string& attribute, bool fallback = false) const;
  double real(const std::string& attribute, double fallback) const;
  /// One of `choices`; the first by default.
  std::string word(const std::string& attribute,
                   const std::vector<std::string_view>& choices) const;
  /// These are empty if the attribute is absent.
  std::vector<Count> integers(const std::string& attribute) const {
    return get(attribute).integers;
  }
  const NodeAttribute& get(const std::string& attribute) const;

  /// Notes what is assumed for the costs, or refuses if the model's own numbers are wanted.
  void assume(const std::string& text) const;

  Count output_count() const { return std::ssize(node_->outputs); }
  void set_output(Count index, Value* value) const;
  /// What the file declares for the first output, or null.
  const Dims* declared_output() const;
  /// Puts the new batch into a shape that the file spells out for `x` with the old one.
  void follow_batch(const Value& x, Dims& dims) const;

 private:
  Scope* scope_;
  const Node* node_;
  mutable Count operands_read_ = 0;
};

}  // namespace cimsim::onnx_import
