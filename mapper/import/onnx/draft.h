#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mapper/graph/graph.h"
#include "mapper/import/onnx/model.h"

namespace cimsim::onnx_import {

/// A tensor, and how it is made: in cimsim's operators, but with ONNX's shapes.
struct Value {
  enum class Kind { input, constant, result };

  Kind kind = Kind::result;
  Dims dims;
  ElementType type;
  std::optional<Count> bits;  ///< where the model states a width
  std::string name;           ///< of an input or a constant
  /// A constant's elements; none if they are unknown. NaN marks a single unknown one.
  std::vector<double> data;
  /// Of a constant that an expansion made: the smaller one that it repeats.
  Value* repeated = nullptr;
  std::vector<double> steps;       ///< of a dequantised constant: its scales
  const Value* initial = nullptr;  ///< of an input that stands for a constant

  std::string op;
  std::vector<Value*> operands;
  Attributes attributes;
  const Node* node = nullptr;  ///< that it comes from
  Count serial = 0;            ///< above those of its operands
  /// It comes from a conv or a pool and keeps that order of axes, with the channels second.
  bool is_image = false;

  Count rank() const { return std::ssize(dims); }
  Count size() const { return element_count(dims); }
  bool is_constant() const { return kind == Kind::constant; }
  /// A constant with every element known.
  bool is_known() const;
  /// The element of a known constant that has only one.
  std::optional<double> scalar() const;

  const std::vector<Count>& list(const std::string& key) const;
  Count integer(const std::string& key) const;
  double real(const std::string& key, double fallback) const;
};

using Values = std::vector<Value*>;

/// The network while it is translated and simplified. Values are only ever added; those on which
/// no output depends are left out of the graph. Methods throw InputError without a place.
class Draft {
 public:
  Draft() = default;
  explicit Draft(ConstantValues values) : kept_(values) {}

  /// Whether the graph must compute the model's own numbers, and not only cost what it does.
  bool keeps_values() const { return kept_ == ConstantValues::all; }

  /// The node that later values come from. Returns the one before.
  const Node* enter(const Node* node) { return std::exchange(node_, node); }

  Value* input(std::string name, Dims dims, ElementType type);
  Value* constant(Dims dims, std::vector<double> data = {}, ElementType type = {});
  Value* constant(const StoredTensor& tensor);
  Value* number(double value) { return constant({}, {value}); }
  Value* integers(const std::vector<Count>& values);
  Value* filled(const Dims& dims, double value, ElementType type = {});

  /// An operator's result, of the first operand's type. It is a constant of unknown value if all
  /// the operands are constants.
  Value* apply(std::string op, Values operands, Attributes attributes, Dims dims);
  /// The same, with the shape that the graph's operator gives.
  Value* apply(std::string op, Values operands, Attributes attributes);
  /// `source` again, with other operands.
  Value* reapply(const Value& source, Values operands);

  /// Where the constant that `recipe` makes of `source` is remembered, so that a weight that is
  /// used twice stays one weight.
  Value*& derived(const Value* source, const std::string& recipe) {
    return derived_[{source, recipe}];
  }
  /// Whether a constant of this shape is worth computing.
  bool can_fold(const Dims& dims) const;
  /// Gives a constant the elements that were computed for it.
  void fill(Value* constant, std::vector<double> data);

  Count operator_count() const { return operators_; }
  /// Refuses a model that would pass the limit with this many more operators.
  void expect_operators(Count more) const;

  void note(std::string text);
  const std::vector<std::string>& notes() const { return notes_; }
  void replace_notes(std::vector<std::string> notes) { notes_ = std::move(notes); }

 private:
  Value* add(Value value);

  ConstantValues kept_ = ConstantValues::small;
  std::deque<Value> values_;
  std::map<std::pair<const Value*, std::string>, Value*> derived_;
  std::vector<std::string> notes_;
  const Node* node_ = nullptr;
  Count folded_elements_ = 0;
  Count operators_ = 0;
};

/// The values on which `results` depend, and those, each after its operands.
Values live_values(std::span<Value* const> results);

/// Records that a quantiser gives `value` this width. Of several widths the largest holds.
void state_bits(Value* value, Count bits);

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names);
bool is_contraction(const Value& value);
/// It only rearranges its operands' elements.
bool is_view(const Value& value);

}  // namespace cimsim::onnx_import
