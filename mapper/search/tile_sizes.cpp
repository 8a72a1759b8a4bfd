#include "mapper/search/tile_sizes.h"

#include <algorithm>
#include <array>

#include "common/ladder.h"
#include "mapper/placement/matrix_tile.h"

namespace cimsim {
namespace {

// Rungs for each doubling of the number of tiles on an axis; see common/ladder.h.
constexpr Count kFineRungs = 4;
constexpr Count kSquareRungs = 8;
constexpr Count kCoarseRungs = 1;
// Long groups are many and costly to price, so they try fewer sizes.
constexpr int kStagesOfShortGroup = 4;
constexpr Count kLongGroupRungs = 2;
// Images at least this high are also cut into a few stripes, along which halos roll.
constexpr Count kStripedHeight = 64;
constexpr Count kMostStripes = 32;
constexpr Count kStripeRungs = 2;
// The columns by which a stripe advances: a step that keeps the macros busy, and one that needs
// the least SRAM.
constexpr std::array<Count, 2> kStripeSteps{8, 2};
constexpr std::size_t kSquares = kMaxRank;
constexpr std::size_t kFirstStripes = kSquares + 1;
static_assert(kFirstStripes + kStripeSteps.size() == kTileFamilies);

// Room that spares most lists from growing.
constexpr std::size_t kUsualTileCount = 48;

// Below one unit, each size is a quarter of the one before.
constexpr Count kFractionStep = 4;

// The sizes that cut an axis into 2, 3, ... tiles, for each count on the ladder: 28, 19, 14, ...
// for an axis of 56. Each is a multiple of `unit`.
std::vector<Count> tile_sizes(Count extent, Count rungs_per_doubling, Count unit = 1) {
  const Count units = ceil_div(extent, unit);
  std::vector<Count> sizes;
  sizes.reserve(kUsualTileCount);
  for (Count count = 2; count <= units; count = next_rung(count, rungs_per_doubling, units)) {
    const Count size = ceil_div(units, count) * unit;
    if (sizes.empty() || size < sizes.back()) sizes.push_back(size);
  }
  return sizes;
}

// Below one unit, tiles are only for an SRAM that takes nothing larger.
void add_fractions(Count unit, Count extent, std::vector<Count>& sizes) {
  for (Count size = std::min(unit, extent); size > 1;) {
    size = std::max<Count>(size / kFractionStep, 1);
    sizes.push_back(size);
  }
}

Count rungs_for(const GroupGraph& group, Count usual) {
  return group.stages.count() > kStagesOfShortGroup ? kLongGroupRungs : usual;
}

void add_image_tiles(const Shape& full, const PerAxis<int>& axes, Count rungs,
                     std::vector<PositionTile>& tiles) {
  Shape image = full;
  image[0] = 1;
  const int high = axes[axes.rank() - 2];
  const int wide = axes[axes.rank() - 1];
  for (const Count side : tile_sizes(std::max(full[high], full[wide]), rungs)) {
    Shape tile = image;
    for (const int axis : axes) tile[axis] = std::min(tile[axis], side);
    tiles.push_back({tile, kSquares});
  }
  if (full[high] < kStripedHeight) return;
  for (Count stripes = 2; stripes <= kMostStripes; stripes = next_rung(stripes, kStripeRungs)) {
    for (std::size_t step = 0; step < kStripeSteps.size(); ++step) {
      Shape tile = image;
      tile[high] = ceil_div(full[high], stripes);
      tile[wide] = std::min(kStripeSteps[step], full[wide]);
      tiles.push_back({tile, kFirstStripes + step});
    }
  }
}

}  // namespace

std::vector<PositionTile> position_tiles(const GroupGraph& group, const Shape& fixed) {
  const Shape& full = group.loop_extents;
  PerAxis<int> axes;
  for (int axis = 0; axis < full.rank(); ++axis) {
    if (axis != group.channel_loop && full[axis] > 1 && group.needs_whole[axis] == kNone) {
      axes.push_back(axis);
    }
  }
  const bool is_image = group.channel_loop == 1 && axes.rank() >= 2 && axes[axes.rank() - 2] > 1;

  // Whole slabs first: an axis is split once all the axes before it are down to one index.
  std::vector<PositionTile> tiles;
  tiles.reserve(kUsualTileCount);
  tiles.push_back({full});
  Shape slab = full;
  for (const int axis : axes) {
    const bool coarse = is_image && axis == axes[axes.rank() - 1];
    for (const Count size :
         tile_sizes(full[axis], coarse ? kCoarseRungs : rungs_for(group, kFineRungs))) {
      slab[axis] = size;
      tiles.push_back({slab, to_index(axis)});
    }
  }
  if (is_image) add_image_tiles(full, axes, rungs_for(group, kSquareRungs), tiles);

  std::vector<PositionTile> distinct;
  distinct.reserve(tiles.size());
  for (PositionTile tile : tiles) {
    for (int axis = 0; axis < fixed.rank(); ++axis) {
      if (fixed[axis] > 0) tile.shape[axis] = fixed[axis];
    }
    if (std::ranges::find(distinct, tile.shape, &PositionTile::shape) == distinct.end())
      distinct.push_back(tile);
  }
  // Large tiles tend to be best, and an early good schedule prunes most.
  std::ranges::stable_sort(distinct, std::greater{},
                           [](const PositionTile& tile) { return elements(tile.shape); });
  return distinct;
}

std::vector<Count> channel_tiles(const Chip& chip, const GroupGraph& group) {
  const int loop = group.channel_loop;
  if (group.needs_whole[loop] != kNone) return {};
  const Count channels = group.loop_extents[loop];
  const Stage& last = group.stages.back();
  Count unit = chip.core(last.core_kind).spec().vector_lanes;
  bool by_groups = false;
  if (last.is_contraction() && last.op->contraction->column_axis == loop &&
      (last.op->contraction->groups == 1 || !last.can_use_vector_unit)) {
    unit = strip_columns(chip, last);
    const Count group_columns = channels / last.op->contraction->groups;
    by_groups = last.op->contraction->groups > 1 && group_columns % unit != 0;
    if (by_groups) unit = group_columns;
  }
  std::vector<Count> sizes = tile_sizes(channels, rungs_for(group, kFineRungs), unit);
  // A tile must not straddle two groups.
  for (Count parts = 2; by_groups && parts < kFractionStep; ++parts) {
    if (unit % parts == 0) sizes.push_back(unit / parts);
  }
  add_fractions(unit, channels, sizes);
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  return sizes;
}

std::vector<Count> reduction_tiles(const Chip& chip, const GroupGraph& group) {
  if (group.reduction_extent == 1) return {};
  const Stage& stage = group.stages.back();
  Count unit = 1;
  if (stage.is_contraction()) {
    const MacroSpec& macro = chip.core(stage.core_kind).macro();
    const Contraction& matrix = *stage.op->contraction;
    unit = macro.rows * rows_per_cell_row(macro, matrix.sparsity, stage.weight_bits) / matrix.taps;
  }
  // Sizes are counted in steps.
  const Count step = reduction_step(chip, stage);
  const Count steps = ceil_div(group.reduction_extent, step);
  unit = std::max<Count>(unit / step, 1);
  std::vector<Count> sizes = tile_sizes(steps, kCoarseRungs, unit);
  add_fractions(unit, steps, sizes);
  for (Count& size : sizes) size *= step;
  return sizes;
}

}  // namespace cimsim
