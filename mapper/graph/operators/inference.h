#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/graph/specs.h"

namespace cimsim {

using Counts = PerAxis<Count>;

/// A tensor that an operator reads, which may be a constant that does not exist yet.
struct Operand {
  TensorId id = kNone;
  Shape shape;
  bool is_constant = true;
  TensorRole role = TensorRole::constant;  ///< if it is constant
  std::string suffix;                      ///< of a new constant's name
  bool is_table = false;                   ///< only the rows that operand 0 selects are read
  std::optional<Count> bits;               ///< of a new constant, if the operator decides them
  Count idle_copies = 0;                   ///< as in Tensor
  double token_share = 1;
};

/// Works out an operator from its spec, without changing the graph. Types read attributes through
/// it, which records them in a normal form with their defaults.
class Inference {
 public:
  static constexpr int kMany = std::numeric_limits<int>::max();

  /// Throws InputError if the operator is not valid. The spec must outlive this.
  Inference(const Graph& graph, const OperatorSpec& spec);

  /// The result: complete but for the operator's `name`, `inputs` and `output`.
  Operator op;
  std::vector<Operand> operands;
  Shape output;

  const Graph& graph() const { return *graph_; }
  [[noreturn]] void fail(const std::string& problem) const;

  int operand_count() const { return static_cast<int>(operands.size()); }
  Operand& operand(int index) { return operands[static_cast<std::size_t>(index)]; }
  Shape shape(int index) const { return operands[static_cast<std::size_t>(index)].shape; }
  void expect_operands(int least, int most) const;
  /// Of operand 0, which is N, C and that many spatial axes.
  void expect_spatial_axes(int least, int most) const;
  /// Checks the shape of an operand that was given, or else creates it as a constant.
  void own_operand(int index, const Shape& expected, TensorRole role, const std::string& suffix);

  bool has(std::string_view name) const { return spec_->attributes.contains(name); }
  bool has_word(std::string_view name) const;
  /// Without a fallback, an attribute is required.
  Count integer(const std::string& name, Count least, std::optional<Count> fallback = {});
  bool flag(const std::string& name, bool fallback);
  double real(const std::string& name, std::optional<double> fallback = {});
  /// The first choice is the default.
  std::string word(const std::string& name, const std::vector<std::string_view>& choices);
  /// Checks and records that attribute, if it is given. mapper/rewrite gives it its effect.
  void sparsity();
  std::vector<Count> integers(const std::string& name);
  std::vector<double> reals(const std::string& name, int count);
  /// One number for all of `count` axes, or one for each.
  Counts per_axis(const std::string& name, int count, Count least,
                  const std::optional<Counts>& fallback = {});
  int axis(const std::string& name, int rank, Count fallback);
  /// Distinct axes, in the order given.
  PerAxis<int> axes(const std::string& name, int rank,
                    const std::optional<std::vector<Count>>& fallback = {});
  Shape to_shape(const std::vector<Count>& extents) const;

  template <class Numbers>
  void record(const std::string& name, const Numbers& numbers) {
    op.attributes[name] = std::vector<Count>(numbers.begin(), numbers.end());
  }

 private:
  const Attribute& required(const std::string& name) const;
  int checked_axis(const std::string& name, Count axis, int rank) const;
  void check_result() const;

  const Graph* graph_;
  const OperatorSpec* spec_;
};

/// Maps an axis of extent 1 as fixed, if all outputs need it.
void simplify_unit_axes(Access& access, const Shape& operand, const Shape& output);
/// Each axis follows the same axis of the output.
Access identity_access(int rank);
/// Aligns the operand's axes with the output's last ones.
Access broadcast_access(const Shape& operand, const Shape& output);
/// Nothing if the shapes do not broadcast.
std::optional<Shape> broadcast(const Shape& a, const Shape& b);
/// What is wrong with a tensor of this shape, or nothing.
std::optional<std::string> shape_problem(const Shape& shape);

}  // namespace cimsim
