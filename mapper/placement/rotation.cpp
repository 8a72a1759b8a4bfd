#include "mapper/placement/rotation.h"

#include <algorithm>
#include <optional>

namespace cimsim {
namespace {

bool sums_overflow(const MatrixTile& tile, const Placement& placement, bool splits_reduction) {
  // The other stages of the block need the accumulators meanwhile.
  if (splits_reduction && tile.stage().follows_running_row) return true;
  if (!splits_reduction && placement.job_blocks >= tile.row_blocks()) return false;

  const Count open_panels =
      splits_reduction ? ceil_div(tile.panels(placement), placement.panel_cores) : 1;
  const Count widest = std::min(tile.columns(), placement.job_strips * tile.strip_start(1));
  const Count sums = tile.split(placement.vector_cores).largest.outputs * widest * open_panels;
  const CoreSpec& core = tile.core().spec();
  return Bits(sums * core.accumulator_bits) > to_bits(core.accumulator);
}

class RotationChoice {
 public:
  explicit RotationChoice(bool splits_reduction) : splits_reduction_(splits_reduction) {}

  void consider(const MatrixTile& tile, Placement placement) {
    placement.sums_in_sram = sums_overflow(tile, placement, splits_reduction_);
    if (best_ && placement.sums_in_sram && !best_->sums_in_sram) return;
    const SumRole role{.starts = !splits_reduction_, .finishes = !splits_reduction_};
    const double time = macro_time(tile, placement, {role}).time;
    const bool copies_more =
        best_ && (placement.vector_cores > best_->vector_cores || placement.pixels > best_->pixels);
    if (!best_ || placement.sums_in_sram != best_->sums_in_sram ||
        time < best_time_ * (copies_more ? 1 - kWorthwhileSaving : 1)) {
      best_ = placement;
      best_time_ = time;
    }
  }

  Placement best() const { return *best_; }

 private:
  bool splits_reduction_;
  std::optional<Placement> best_;
  double best_time_ = 0;
};

// Copies within a core pay only while computing takes longer than writing them.
Count useful_copies(const MatrixTile& tile, Count vector_cores) {
  const MacroJob block{.columns = tile.strip_start(1),
                       .rows = std::min(tile.rows(), tile.block_rows())};
  const Count outputs = ceil_div(elements(tile.positions()), vector_cores);
  const Cycles compute =
      tile.multiply_work(block, {.outputs = outputs, .vectors = ceil_div(outputs, tile.pixels())})
          .array_busy;
  const Count write = std::max<Count>(tile.write_time(block).value(), 1);
  return std::clamp<Count>(ceil_div(compute.value(), write), 1,
                           std::min(outputs, tile.core().spec().macros));
}

void consider_splits(const MatrixTile& tile, Count first_slot, Count slots, bool splits_reduction,
                     RotationChoice& choice) {
  const CoreSpec& core = tile.core().spec();
  const Count one_set = std::min(core.macros, slots);
  const Count most_panel_cores = std::min(core.count, tile.matrices() * tile.strips());
  for (Count cores = most_panel_cores; cores >= 1; cores /= 2) {
    Placement placement{
        .panel_cores = cores, .pixels = tile.pixels(), .first_slot = first_slot, .slots = slots};
    placement.vector_cores = tile.split(core.count / cores).cores;
    placement.copies = std::min(useful_copies(tile, placement.vector_cores), slots);
    const Count widest =
        std::min(one_set, ceil_div(tile.strips(), std::max<Count>(cores / tile.matrices(), 1)));
    for (Count strips = widest; strips >= 1; strips /= 2) {
      placement.job_strips = strips;
      placement.job_blocks = std::min(tile.row_blocks(), one_set / strips);
      const bool has_all_rows = placement.job_blocks == tile.row_blocks();
      if (has_all_rows || tile.pixels() == 1) choice.consider(tile, placement);
      // A job with all the rows leaves no partial sums, but fewer sets to write ahead into.
      if (!has_all_rows && strips * tile.row_blocks() <= slots && !splits_reduction) {
        placement.job_blocks = tile.row_blocks();
        choice.consider(tile, placement);
      }
    }
  }
}

}  // namespace

Placement place_rotating(const MatrixTile& tile, Count first_slot, Count slots,
                         bool splits_reduction) {
  RotationChoice choice(splits_reduction);
  for (const Count pixels : tile.pixel_choices()) {
    consider_splits(tile.with_pixels(pixels), first_slot, slots, splits_reduction, choice);
  }
  return choice.best();
}

}  // namespace cimsim
