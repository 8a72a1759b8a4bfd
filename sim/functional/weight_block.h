#pragma once

#include <vector>

#include "mapper/graph/storage.h"
#include "mapper/program/command.h"
#include "sim/reference/block.h"

namespace cimsim::functional {

/// Some rows and columns of one of a contraction's matrices, as macros hold them.
/// Throws VerificationError.
class WeightBlock {
 public:
  /// The part of the stationary operand that holds a block.
  static Box source(const Graph& graph, const Operator& op, const MatrixBlock& block);

  /// Takes the weights from `stationary`, which covers `source`.
  WeightBlock(const Storage& storage, OpId op, const MatrixBlock& block, const Block& stationary);

  Interval rows() const { return block_.rows; }
  Interval columns() const { return columns_; }
  Count group_columns() const { return group_columns_; }
  Count bits() const { return bits_; }

  /// The rows of cells that it takes beside copies of itself for so many neighbouring outputs.
  Count cell_rows(Count pixels) const;
  /// Those that it takes in a macro which skips this pattern: all, unless its values have it.
  Count rows_without_zeros(Sparsity skipped) const;

  /// Gathers the input vector of each of the block's outputs from `moving`, and multiplies it by
  /// the weights. They must be those that `op` needs for that block.
  Block multiply(OpId op, const MatrixBlock& block, const Block& moving) const;

 private:
  void require_match(OpId op, const MatrixBlock& block) const;

  const Graph* graph_;
  OpId op_;
  MatrixBlock block_;  ///< axes that only count vectors are cut to their first index
  Interval columns_;
  Count group_columns_ = 1;
  Count bits_ = 8;
  std::vector<double> weights_;  ///< row by row
};

/// The part of an input that its region function asks for, for some outputs and some indices of
/// the splittable reduction.
Box needed_part(const Graph& graph, const Operator& op, int input, const Box& outputs,
                Interval reduction);

/// The indices of a contraction's splittable reduction that some of its rows belong to.
Interval reduction_of_rows(const Operator& op, Interval rows);

}  // namespace cimsim::functional
