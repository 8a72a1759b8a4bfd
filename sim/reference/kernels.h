#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/graph/graph.h"
#include "sim/reference/picks.h"

// The arithmetic of each kind of operator.

namespace cimsim {

/// An operator with the values of its operands.
struct Call {
  const Graph& graph;
  const Operator& op;
  Operands operands;

  bool is(std::string_view type) const { return op.type == type; }
  int operand_count() const { return static_cast<int>(op.inputs.size()); }
  const Tensor& input(int index) const {
    return graph.tensor(op.inputs[static_cast<std::size_t>(index)]);
  }
  const Tensor& result() const { return graph.tensor(op.output); }
  const Block& block(int index) const;

  Count integer(const std::string& name) const { return std::get<Count>(op.attributes.at(name)); }
  int axis() const { return static_cast<int>(integer("axis")); }
  bool flag(const std::string& name) const { return integer(name) != 0; }
  double real(const std::string& name) const { return std::get<double>(op.attributes.at(name)); }
  const std::string& word(const std::string& name) const {
    return std::get<std::string>(op.attributes.at(name));
  }
  PerAxis<Count> integers(const std::string& name) const;
  PerAxis<int> axes(const std::string& name) const;
  /// The halves of the attribute `pad`.
  std::pair<PerAxis<Count>, PerAxis<Count>> padding() const;

  /// An operand's value at each of the outputs, with its last axis aligned to theirs.
  std::vector<double> broadcast(int index, const Region& outputs) const;
  /// The same for an operand with one value for each index of the outputs' `axis`.
  std::vector<double> along(int index, int axis, const Region& outputs) const;

  /// The block of `value(index)` for each of the outputs.
  template <class Function>
  Block tabulate(const Region& outputs, Function value) const {
    Block results(result().name, outputs);
    auto next = results.values().begin();
    for_each_index(outputs, [&](const Index& index) { *next++ = value(index); });
    return results;
  }
};

/// These pass a NaN on from either side, so that a value that was never written cannot hide.
inline double larger(double a, double b) { return a > b || std::isnan(a) ? a : b; }
inline double smaller(double a, double b) { return a < b || std::isnan(a) ? a : b; }

/// A value as an index of an axis. It wraps around, so that any value is valid and −1 is the last.
Count as_index(double value, Count extent);

void accumulate_contraction(const Call& call, Interval rows, Block& sums);
/// For each axis of the input, whether it is summed over, or the like, and vanishes.
PerAxis<bool> reduced_axes(const Call& call);
/// The outermost of them that is longer than 1, or kNone.
int split_axis(const Call& call);
void accumulate_reduction(const Call& call, Interval steps, Block& sums);

Block evaluate_elementwise(const Call& call, const Region& outputs);
Block evaluate_window(const Call& call, const Region& outputs);
Block evaluate_input_transform(const Call& call, const Region& outputs);
Block evaluate_output_transform(const Call& call, const Region& outputs);
Block evaluate_reduction(const Call& call, const Region& outputs);
Block evaluate_topk(const Call& call, const Region& outputs);
Block evaluate_nms(const Call& call, const Region& outputs);
Block evaluate_layout(const Call& call, const Region& outputs);

}  // namespace cimsim
