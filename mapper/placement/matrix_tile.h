#pragma once

#include "mapper/placement/core_work.h"
#include "mapper/placement/pixel_packing.h"

namespace cimsim {

/// The slots that rotating weights set aside for each job: at least a whole set.
inline Count ring_slots(const CoreSpec& core, const Placement& placement) {
  return std::max(placement.job_strips * placement.job_blocks,
                  std::min(core.macros, placement.slots));
}

/// The weights that one core has in its macros at once, and the job's part in their sums.
struct MacroJob {
  Count strips = 1;
  Count columns = 1;
  Count rows = 1;
  Count copies = 1;
  SumRole role;
};

/// The input vectors that one core works on.
struct VectorShare {
  Count outputs = 0;  ///< for each column
  Count vectors = 0;  ///< fewer than that in a transposed conv, or with several pixels in each
  OperandFeed feed;   ///< of one input channel
  OperandBits finishing_fixed;
  OperandBits finishing_per_column;

  OperandBits finishing(Count columns) const {
    return {finishing_fixed.shared + finishing_per_column.shared * columns,
            finishing_fixed.local + finishing_per_column.local * columns};
  }
};

/// How some cores share a tile's input vectors.
struct VectorSplit {
  Shape parts;
  Count cores = 1;  ///< that get a part
  VectorShare largest;
};

/// A contraction's work on one tile, as macro-sized blocks. Placement explains the words.
class MatrixTile {
 public:
  /// For the outputs `extents` and this many indices of the operator's splittable reduction.
  MatrixTile(const Chip& chip, const Stage& stage, const Shape& extents, Count reduction,
             const Locality& locality = {});
  /// The same work, once each core has a copy of its input in its local SRAM.
  MatrixTile with_local_input() const;
  /// The same work with so many pixels in each vector. It must have the whole reduction.
  MatrixTile with_pixels(Count pixels) const;
  /// The numbers of pixels that are worth trying, rising from 1.
  List<Count> pixel_choices() const;

  const Chip& chip() const { return *chip_; }
  const CoreModel& core() const { return *core_; }
  const Stage& stage() const { return *stage_; }
  const Locality& locality() const { return locality_; }
  Count pixels() const { return pixels_; }
  /// The rows of the matrix that a row of cells stands for. Shifted copies of a filter have no
  /// pattern of zeros in common, so they are computed in full.
  Count skip() const { return pixels_ == 1 ? skip_ : 1; }
  /// The most rows of the matrix that one macro takes.
  Count block_rows() const { return core_->macro().rows * skip(); }
  Count matrices() const { return matrices_; }
  Count columns() const { return columns_; }
  Count rows() const { return rows_; }      ///< of each group
  Count strips() const { return strips_; }  ///< of each matrix
  Count row_blocks() const { return row_blocks_; }
  Count blocks() const { return matrices_ * strips_ * row_blocks_; }
  /// Of one copy of a job.
  Count blocks(Count strips, Count rows) const {
    return strips * ceil_div(cell_rows(rows), core_->macro().rows);
  }
  /// The tile with the axes that choose columns or a matrix set to 1.
  const Shape& positions() const { return positions_; }
  /// The first column of a strip, counted from the tile's first; `columns` for the one after all.
  Count strip_start(Count strip) const;
  Count panels_per_matrix(const Placement& placement) const {
    return ceil_div(strips_, placement.job_strips);
  }
  Count panels(const Placement& placement) const {
    return matrices_ * panels_per_matrix(placement);
  }

  /// The input vectors behind this many outputs of a column, rounded down. A transposed conv has
  /// fewer vectors than outputs, because it applies its matrix once for each input position.
  Count least_vectors(Count outputs) const;
  VectorShare share(const Shape& positions) const;
  /// For at most so many cores. It is good until the next call.
  const VectorSplit& split(Count cores) const;
  /// The copies that a job of this size gets.
  Count copies(const Placement& placement, Count strips, Count rows) const;

  CoreWork multiply_work(const MacroJob& job, const VectorShare& share) const;
  CoreActions multiply_actions(const MacroJob& job, const VectorShare& share) const;
  /// What the job reads of the moving operand.
  Bytes input_bytes(const MacroJob& job, const VectorShare& share) const;
  /// What all jobs need of it, with each element once.
  Bytes whole_input(const VectorShare& share) const;
  /// One copy of the job's weights, as they are stored and as macros hold them.
  Bytes weight_bytes(const MacroJob& job) const;
  Bytes array_bytes(const MacroJob& job) const;
  Cycles write_time(const MacroJob& job) const;
  /// For all copies on one core.
  MacroActions write_actions(const MacroJob& job) const;

 private:
  bool is_transposed() const { return real_macs_ != dense_macs_; }
  void cut_into_blocks();
  Count cell_rows(Count rows) const {
    return skip() == 1 ? packing_.widened(rows, pixels_) : ceil_div(rows, skip_);
  }
  BlockUse block_use(Count columns, Count cell_rows) const;
  BlockUse largest_block(const MacroJob& job) const;
  Count input_channels(const MacroJob& job) const;
  /// What the vector unit does for each output of the job.
  Count vector_steps(const MacroJob& job) const;
  template <class Visit>
  void for_each_block_size(const MacroJob& job, const Visit& visit) const;

  const Chip* chip_;
  const CoreModel* core_;
  const Stage* stage_;
  Locality locality_;
  PixelPacking packing_;
  Count pixels_ = 1;
  Shape positions_;
  Count activation_bits_;
  Count weight_bits_;
  Count skip_;
  Count real_macs_;
  Count dense_macs_;  ///< if every output met every row
  Count matrices_ = 1;
  Count columns_ = 1;
  Count rows_;
  Count group_columns_;
  bool packs_groups_ = false;  ///< a strip is several small groups along a macro's diagonal
  Count strip_columns_ = 1;
  Count strips_per_group_ = 1;
  Count strips_ = 1;
  Count row_blocks_ = 1;
  /// Placements that differ in other ways ask for the same split many times in a row.
  mutable Count split_cores_ = 0;
  mutable VectorSplit split_;
};

/// A tile of the stage's reduction must be a multiple of this, so that it cuts no run of sparse
/// weights in two.
Count reduction_step(const Chip& chip, const Stage& stage);

/// The columns of a strip when the whole layer is on macros.
Count strip_columns(const Chip& chip, const Stage& stage);

}  // namespace cimsim
