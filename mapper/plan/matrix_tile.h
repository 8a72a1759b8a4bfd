#pragma once

#include "mapper/plan/core_work.h"

namespace cimsim {

/// How a contraction's blocks are spread over cores. A strip is the columns that one macro takes; a
/// panel is neighbouring strips of one matrix; a job is the rows of a panel that a core has in its
/// macros at once. Core (p × row_cores + r) × vector_cores + v, counted from `first_core`, works on
/// every `panel_cores`th panel from p on, on row share r and on vector share v.
struct Placement {
  Count first_core = 0;
  Count panel_cores = 1;
  Count row_cores = 1;
  Count vector_cores = 1;  ///< they hold copies of the same blocks
  Count job_strips = 1;
  Count job_blocks = 1;  ///< down the rows
  Count copies = 1;      ///< within a core, at most
  /// Held weights have their own slots from here on. Others take turns in the slots from here on.
  Count first_slot = 0;
  Count slots = 0;  ///< from `first_slot` on, for weights that take turns
  bool held = false;
  bool resident = false;  ///< held for good; other placements count slots from after these
  bool sums_in_sram = false;

  Count cores() const { return panel_cores * row_cores * vector_cores; }
  Count job_slots() const { return job_strips * job_blocks * copies; }
  friend bool operator==(const Placement&, const Placement&) = default;
};

/// The slots that streamed weights set aside for each job: at least a whole set.
inline Count ring_slots(const Arch& arch, const Placement& placement) {
  return std::max(placement.job_strips * placement.job_blocks,
                  std::min(arch.core.macros, placement.slots));
}

/// A job's size.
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
  Count vectors = 0;  ///< fewer than that in a transposed conv
  OperandFeed feed;   ///< of one input channel
  Bits finishing_fixed;
  Bits finishing_per_column;
};

/// A contraction's work on one tile, as macro-sized blocks.
class MatrixTile {
 public:
  /// For the outputs `extents` and this many indices of the operator's splittable reduction.
  MatrixTile(const Chip& chip, const Stage& stage, const Shape& extents, Count reduction);

  const Chip& chip() const { return *chip_; }
  const Stage& stage() const { return *stage_; }
  Count matrices() const { return matrices_; }
  Count columns() const { return columns_; }
  Count rows() const { return rows_; }      ///< of each group
  Count strips() const { return strips_; }  ///< of each matrix
  Count row_blocks() const { return row_blocks_; }
  Count blocks() const { return matrices_ * strips_ * row_blocks_; }
  /// The tile with the axes that choose columns or a matrix set to 1.
  const Shape& positions() const { return positions_; }
  /// The first column of a strip, counted from the tile's first; `columns` for the one after all.
  Count strip_start(Count strip) const;
  Count panels(const Placement& placement) const {
    return matrices_ * ceil_div(strips_, placement.job_strips);
  }

  VectorShare share(const Shape& positions) const;
  /// The copies that a job of this size gets.
  Count copies(const Placement& placement, Count strips, Count rows) const;

  CoreWork multiply_work(const MacroJob& job, const VectorShare& share) const;
  CoreActions multiply_actions(const MacroJob& job, const VectorShare& share) const;
  /// One copy of the job's weights.
  Bytes weight_bytes(const MacroJob& job) const;
  Cycles write_time(const MacroJob& job) const;
  /// For all copies on one core.
  MacroActions write_actions(const MacroJob& job) const;

 private:
  BlockUse block_use(Count columns, Count rows) const;
  Count input_channels(const MacroJob& job) const;
  Bytes input_bytes(const MacroJob& job, const VectorShare& share) const;
  template <class Visit>
  void for_each_block_size(const MacroJob& job, const Visit& visit) const;

  const Chip* chip_;
  const Stage* stage_;
  Shape positions_;
  Count activation_bits_;
  Count weight_bits_;
  Count matrices_ = 1;
  Count columns_ = 1;
  Count rows_;
  Count group_columns_;
  bool packs_groups_ = false;  ///< a strip is several small groups along a macro's diagonal
  Count strip_columns_;
  Count strips_per_group_ = 1;
  Count strips_;
  Count row_blocks_;
};

/// The columns of a strip when the whole layer is on macros.
Count strip_columns(const Chip& chip, const Stage& stage);

/// The rows of a contraction's matrices that belong to these indices of its splittable reduction.
Interval matrix_rows(const Stage& stage, Interval reduction);

/// The bytes in DDR of these rows of one column. A column starts on a byte.
inline Bytes column_bytes(Interval rows, Count bits) {
  return to_bytes(Bits(rows.end * bits)) - to_bytes(Bits(rows.begin * bits));
}

}  // namespace cimsim
