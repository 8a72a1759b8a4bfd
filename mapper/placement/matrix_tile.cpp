#include "mapper/placement/matrix_tile.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cimsim {
namespace {

// More pixels take more cells, which must be written. So they must save this share of the time.
constexpr double kWorthwhilePacking = 0.1;

}  // namespace

MatrixTile::MatrixTile(const Chip& chip, const Stage& stage, const Shape& extents, Count reduction,
                       const Locality& locality)
    : chip_(&chip),
      core_(&chip.core(stage.core_kind)),
      stage_(&stage),
      locality_(locality),
      packing_(*core_, stage),
      positions_(extents),
      activation_bits_(stage.operands[stage.moving].bits),
      weight_bits_(stage.weight_bits),
      skip_(rows_per_cell_row(core_->macro(), stage.op->contraction->sparsity, weight_bits_)),
      real_macs_(elements(stage.op->contraction->axis_work) * stage.op->contraction->reduction),
      dense_macs_(elements(stage.shape) * stage.op->contraction->reduction *
                  stage.op->contraction->taps),
      rows_(matrix_rows(stage, {0, reduction}).size()) {
  const Contraction& contraction = *stage.op->contraction;
  for (int axis = 0; axis < extents.rank(); ++axis) {
    if (!stage.matrix_axes[axis]) continue;
    (axis == contraction.column_axis ? columns_ : matrices_) *= extents[axis];
    positions_[axis] = 1;
  }
  group_columns_ = columns_;
  if (contraction.groups > 1) {
    group_columns_ = std::min(columns_, stage.shape[contraction.column_axis] / contraction.groups);
  }
  cut_into_blocks();
}

void MatrixTile::cut_into_blocks() {
  split_cores_ = 0;
  const Count macro_rows = core_->macro().rows;
  row_blocks_ = ceil_div(cell_rows(rows_), macro_rows);
  strip_columns_ = core_->outputs_per_macro(weight_bits_) / pixels_;
  const Count groups = ceil_div(columns_, group_columns_);
  const Count packed = std::min(macro_rows / cell_rows(rows_), strip_columns_ / group_columns_);
  packs_groups_ = groups > 1 && packed > 1;
  if (packs_groups_) {
    strip_columns_ = packed * group_columns_;
    strips_ = ceil_div(groups, packed);
  } else {
    strips_per_group_ = ceil_div(group_columns_, strip_columns_);
    strips_ = groups * strips_per_group_;
  }
}

MatrixTile MatrixTile::with_local_input() const {
  MatrixTile tile = *this;
  tile.locality_.add(stage_->moving);
  tile.split_cores_ = 0;
  return tile;
}

MatrixTile MatrixTile::with_pixels(Count pixels) const {
  MatrixTile tile = *this;
  if (std::exchange(tile.pixels_, pixels) != pixels) tile.cut_into_blocks();
  return tile;
}

// The number that keeps the macros busy for the shortest time, and the best that takes much fewer
// slots than that.
List<Count> MatrixTile::pixel_choices() const {
  List<Count> gains{1};
  const Count width = positions_[positions_.rank() - 1];
  const Count most = std::min(packing_.most_pixels(), width);
  if (most == 1 || rows_ != matrix_rows(*stage_, {0, stage_->op->reduction_extent}).size())
    return gains;
  MatrixTile tile = *this;
  const auto time_with = [&](Count pixels) {
    tile.pixels_ = pixels;
    tile.cut_into_blocks();
    return static_cast<double>(ceil_div(width, pixels) * tile.blocks()) *
           core_->cycles_per_vector(tile.largest_block({.columns = columns_, .rows = rows_}));
  };
  double least = time_with(1);
  for (Count pixels = 2; pixels <= most; ++pixels) {
    const double time = time_with(pixels);
    if (time > least * (1 - kWorthwhilePacking)) continue;
    least = time;
    gains.push_back(pixels);
  }
  if (gains.size() > 3) {
    const Count best = gains.back();
    const Count middle = *std::prev(std::ranges::upper_bound(gains, std::max(best / 2, gains[1])));
    gains = {1, middle, best};
  }
  return gains;
}

Count MatrixTile::strip_start(Count strip) const {
  if (strip >= strips_) return columns_;
  if (packs_groups_ || group_columns_ == columns_) return strip * strip_columns_;
  return strip / strips_per_group_ * group_columns_ + strip % strips_per_group_ * strip_columns_;
}

Count MatrixTile::least_vectors(Count outputs) const {
  return is_transposed() ? scale(outputs, real_macs_, dense_macs_) : outputs;
}

VectorShare MatrixTile::share(const Shape& positions) const {
  const Stage& stage = *stage_;
  const Contraction& contraction = *stage.op->contraction;
  VectorShare share{.outputs = elements(positions)};
  // A share may begin or end within an input position, which still takes a whole vector.
  share.vectors = least_vectors(share.outputs) + (is_transposed() ? 1 : 0);

  if (const Count width = positions[positions.rank() - 1]; pixels_ > 1 && width > 0)
    share.vectors = share.outputs / width * ceil_div(width, pixels_);
  share.feed = OperandFeed(stage.operands[stage.moving], positions, 1);
  for (int i = stage.reduced_operands; i < stage.operands.count(); ++i) {
    const Stage::Operand& operand = stage.operands[i];
    const bool by_column = std::ranges::any_of(
        *operand.access, [&](const AxisMap& map) { return map.source == contraction.column_axis; });
    (by_column ? share.finishing_per_column : share.finishing_fixed).in(locality_.has(i)) +=
        Bits(OperandFeed(operand, positions, 1).elements * operand.bits);
  }
  return share;
}

const VectorSplit& MatrixTile::split(Count cores) const {
  if (std::exchange(split_cores_, cores) != cores) {
    split_.parts = split_evenly(positions_, cores);
    split_.cores = elements(split_.parts);
    split_.largest = share(largest_part(positions_, split_.parts));
  }
  return split_;
}

Count MatrixTile::copies(const Placement& placement, Count strips, Count rows) const {
  if (placement.held) return placement.copies;
  const Count macros = std::min(core_->spec().macros, placement.slots);
  return std::clamp<Count>(macros / blocks(strips, rows), 1, placement.copies);
}

BlockUse MatrixTile::block_use(Count columns, Count cell_rows) const {
  const Count groups = packs_groups_ ? ceil_div(columns, group_columns_) : 1;
  const Count outputs = columns * pixels_;
  return {cell_rows * groups,
          outputs,
          packing_.weights_among(cell_rows * outputs, pixels_),
          activation_bits_,
          weight_bits_,
          ceil_div(stage_->op->contraction->scale_rows, skip()),
          skip()};
}

BlockUse MatrixTile::largest_block(const MacroJob& job) const {
  return block_use(
      std::min({job.columns, strip_columns_, packs_groups_ ? job.columns : group_columns_}),
      std::min(cell_rows(job.rows), core_->macro().rows));
}

// Costs are linear in the columns, so a job's columns are taken as spread evenly over its strips.
template <class Visit>
void MatrixTile::for_each_block_size(const MacroJob& job, const Visit& visit) const {
  const Count unit = packs_groups_ ? group_columns_ : 1;
  const Count units = ceil_div(job.columns, unit);
  const Count wide_strips = units % job.strips;
  const Count macro_rows = core_->macro().rows;
  const Count rows = cell_rows(job.rows);
  for (const bool wide : {false, true}) {
    const Count strips = wide ? wide_strips : job.strips - wide_strips;
    const Count columns = (units / job.strips + (wide ? 1 : 0)) * unit;
    if (strips == 0 || columns == 0) continue;
    if (rows >= macro_rows) visit(block_use(columns, macro_rows), rows / macro_rows * strips);
    if (rows % macro_rows > 0) visit(block_use(columns, rows % macro_rows), strips);
  }
}

Count MatrixTile::input_channels(const MacroJob& job) const {
  return ceil_div(job.rows, stage_->op->contraction->taps) * ceil_div(job.columns, group_columns_);
}

Bytes MatrixTile::input_bytes(const MacroJob& job, const VectorShare& share) const {
  const Count fetched =
      share.feed.fetched(input_channels(job), activation_bits_, core_->spec().input_buffer);
  return to_bytes(Bits(fetched * activation_bits_));
}

Bytes MatrixTile::whole_input(const VectorShare& share) const {
  const Count channels = input_channels({.columns = columns_, .rows = rows_}) * matrices_;
  return to_bytes(Bits(share.feed.elements * channels * activation_bits_));
}

Count MatrixTile::vector_steps(const MacroJob& job) const {
  const Count scale_rows = stage_->op->contraction->scale_rows;
  return (job.role.finishes ? stage_->finishing_operations : 0) + job.role.running_steps() +
         (scale_rows > 0 ? ceil_div(job.rows, scale_rows) : 0);
}

CoreWork MatrixTile::multiply_work(const MacroJob& job, const VectorShare& share) const {
  const Count turns = ceil_div(blocks(job.strips, job.rows) * job.copies, core_->spec().macros);
  const BlockUse largest = largest_block(job);
  const double pace = core_->cycles_per_vector(largest);
  const auto steps = static_cast<double>(ceil_div(share.vectors, job.copies) * turns);

  CoreWork work{.array_busy = Cycles(static_cast<Count>(std::ceil(steps * pace))) +
                              core_->fill_time(largest)};
  (locality_.has(stage_->moving) ? work.local_read : work.to_core) = input_bytes(job, share);
  const Count outputs = share.outputs * job.columns;
  work.busy = std::max(work.array_busy,
                       Cycles(ceil_div(outputs * vector_steps(job), core_->spec().vector_lanes)));
  if (job.role.running) {
    work.to_core +=
        to_bytes(Bits(share.outputs * job.role.running_steps() * core_->spec().accumulator_bits));
  }
  add_sum_traffic(core_->spec(), *stage_, locality_, outputs, share.finishing(job.columns),
                  job.role, work);
  return work;
}

CoreActions MatrixTile::multiply_actions(const MacroJob& job, const VectorShare& share) const {
  CoreActions actions;
  for_each_block_size(job, [&](const BlockUse& use, Count blocks) {
    actions.macro += core_->multiply_actions(use, blocks * share.vectors);
  });
  const Count outputs = share.outputs * job.columns;
  actions.accumulations = outputs * (blocks(1, job.rows) - (job.role.starts ? 1 : 0));
  actions.accumulator_accesses = outputs * job.role.accumulator_accesses();
  actions.vector_operations = outputs * vector_steps(job);
  if (core_->spec().input_buffer > Bytes(0)) {
    actions.input_buffer_written = input_bytes(job, share);
    actions.input_buffer_read =
        to_bytes(Bits(share.vectors * packing_.widened(job.rows, pixels_) *
                      ceil_div(job.columns, group_columns_) * activation_bits_));
  }
  return actions;
}

Bytes MatrixTile::weight_bytes(const MacroJob& job) const {
  return to_bytes(Bits(job.columns * job.rows * stage_->operands[stage_->stationary].bits));
}

Bytes MatrixTile::array_bytes(const MacroJob& job) const {
  // A macro that skips keeps to its own pattern and its mask, however much sparser the weights are.
  const Count bits = skip() > 1 ? ceil_div(weight_bits_, skip()) + 1 : weight_bits_;
  return to_bytes(Bits(job.columns * job.rows * bits));
}

Cycles MatrixTile::write_time(const MacroJob& job) const {
  const BlockUse largest = block_use(std::min(job.columns, strip_columns_),
                                     std::min(cell_rows(job.rows), core_->macro().rows));
  return core_->write_time(largest) *
         ceil_div(blocks(job.strips, job.rows) * job.copies, core_->spec().macros);
}

MacroActions MatrixTile::write_actions(const MacroJob& job) const {
  MacroActions actions;
  for_each_block_size(job, [&](const BlockUse& use, Count blocks) {
    actions.cell_writes += core_->write_actions(use).cell_writes * blocks * job.copies;
  });
  return actions;
}

Count reduction_step(const Chip& chip, const Stage& stage) {
  if (!stage.is_contraction()) return 1;
  const Sparsity own = stage.op->contraction->sparsity;
  const MacroSpec& macro = chip.core(stage.core_kind).macro();
  const bool skips = rows_per_cell_row(macro, own, stage.weight_bits) > 1;
  return std::max(own.among, skips ? macro.structured_sparsity.among : 1);
}

Count strip_columns(const Chip& chip, const Stage& stage) {
  return MatrixTile(chip, stage, stage.shape, stage.op->reduction_extent).strip_start(1);
}

}  // namespace cimsim
