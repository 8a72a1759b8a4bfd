#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "mapper/tiling/visible_blocks.h"

namespace cimsim {

class LoopTilings;
class TilingCache;

/// Absurd tilings of huge tensors must lose in the search, not wrap around.
inline Count saturating_mul(Count a, Count b) {
  constexpr Count kCeiling = Count{1} << 52U;
  Count product = 0;
  return __builtin_mul_overflow(a, b, &product) ? kCeiling : std::min(product, kCeiling);
}

/// A group's loops that have more than one tile, outermost first, and what they mean for each
/// value. A loop's depth is its place in that list, from 0.
///
/// To make a value is to load or compute the part that a tile needs. In a conv that is tiled over
/// rows and then channels, the input follows only the rows: it is made once for each tile of rows,
/// and stays while the channels advance. In general a value is made anew whenever a loop down to
/// its `depth` advances.
class LoopNest {
 public:
  /// How much there is of one value, in elements.
  struct Extent {
    int depth = kNone;       ///< of the innermost loop that it follows; kNone if it is made once
    Count most_present = 0;  ///< in the SRAM for one tile, with its halo
    Count most_made = 0;     ///< for one tile; less than that if halos are kept
    Count total_made = 0;    ///< for all tiles
    Count instances = 1;     ///< times that it is made
    bool rolls = false;      ///< it has one buffer, in which halos stay from tile to tile
  };
  /// Where halos are kept, the innermost loop's first tile makes them all, and so is the largest
  /// for some values and the smallest for others. These are the most elements in any tile of its
  /// kind.
  struct Course {
    Count first_present = 0;
    Count later_present = 0;
    Count later_made = 0;
    Count kept = 0;  ///< from one tile to the next
  };
  /// The tiles in which a value has the same size. Sums go over classes, which are few.
  struct TileClass {
    Shape extents;
    Count tiles = 0;
  };

  /// With a `cache`, which must outlive it, it shares its tiled loops with other nests.
  explicit LoopNest(const GroupGraph& group, TilingCache* cache = nullptr);
  LoopNest(const LoopNest&) = delete;
  LoopNest& operator=(const LoopNest&) = delete;

  /// Takes the schedule's tile, order and halo choice. Halos are kept along the innermost loop.
  void set(const Schedule& schedule);
  /// False if the schedule surely has no halos to keep. That is much quicker to tell than to set
  /// it.
  bool may_keep_halos(const Schedule& schedule);

  const GroupGraph& group() const { return *group_; }
  const List<const TiledLoop*>& loops() const { return loops_; }
  int innermost() const { return loops_.count() - 1; }
  /// Changes with each `set`, so that others can tell whether their sums are still good.
  Count version() const { return version_; }
  Count tile_count() const { return tile_count_; }
  bool splits_reduction() const {
    return !loops_.empty() && loops_.back()->loop() == kReductionLoop;
  }
  /// Whether that loop goes over this stage's own reduction.
  bool splits_reduction_of(const Stage& stage) const {
    return splits_reduction() && &stage == &group_->stages.back();
  }
  /// Whether a softmax takes its rows in blocks.
  bool has_key_blocks() const {
    return splits_reduction() && group_->stages.back().follows_running_row;
  }
  /// Null unless a mask makes the reduction loop skip blocks.
  const VisibleBlocks* visible_blocks() const { return visible_; }
  /// How many tiles the loop at this depth visits each time, in the mean.
  Count visited_tiles(int depth) const;
  bool keeps_halos() const { return !loops_.empty() && loops_.back()->keeps_halos(); }
  const Extent& extent(int value) const { return extents_[value]; }
  Course course(int value) const;
  /// As TiledLoop has it, for the outermost loop.
  Bits kept_peak() const;
  /// An operator that needs an axis, or a group of channels, that the tile splits.
  OpId obstacle() const;
  /// Whether it splits the reduction of several channel groups at once. Their inputs are no box.
  bool reduces_several_blocks() const;

  /// The depth at which the stage runs.
  int stage_depth(const Stage& stage) const {
    return splits_reduction() ? innermost() : extent(stage.result).depth;
  }
  /// Whether the loop moves over the stage's matrices, not its input vectors.
  bool moves_matrix(const Stage& stage, const TiledLoop& loop) const;
  /// The depth of the innermost such loop.
  int matrix_depth(const Stage& stage) const;

  /// The most that is made of a value at once, on each axis.
  Shape largest(int value) const;
  /// Everything that is made of a value, or all of its fresh parts once.
  void tile_classes(int value, bool fresh_only, List<TileClass>& classes) const;

 private:
  PerAxis<int> order_of(const Schedule& schedule) const;
  LoopTilings& tilings_of(int loop);
  const TiledLoop& tiled(int loop, Count tile, bool keeps_halos);
  void measure_fixed_axes();
  Extent measure(int id) const;
  void skip_hidden_blocks();
  void spread_over_visible_blocks(int value, List<TileClass>& classes) const;

  const GroupGraph* group_;
  TilingCache* cache_;
  std::array<std::shared_ptr<LoopTilings>, kLoopCount> tilings_;
  std::optional<TiledLoop::Workspace> workspace_;
  mutable std::vector<std::pair<const TiledLoop*, Bits>> kept_peaks_;
  mutable List<Window> windows_;
  List<const TiledLoop*> loops_;
  std::map<std::pair<Count, Count>, VisibleBlocks> visible_by_tiles_;
  const VisibleBlocks* visible_ = nullptr;
  Count version_ = 0;
  Count tile_count_ = 1;
  std::optional<unsigned> loop_set_;  ///< a bit for each of `loops_`
  List<Count> fixed_elements_;        ///< of each value, on the axes that none of them moves over
  List<Extent> extents_;
  mutable List<TiledLoop::SizeClass> sizes_;
};

}  // namespace cimsim
