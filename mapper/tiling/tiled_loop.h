#pragma once

#include <absl/container/inlined_vector.h>

#include "mapper/tiling/loop_reach.h"

namespace cimsim {

/// One loop of a group with a tile size: the sums of every value's windows over all tiles. Away
/// from the edges neighbouring tiles are alike, so it sums runs of them without visiting each.
class TiledLoop {
 public:
  /// Tiles in which a value has this many indices.
  struct SizeClass {
    Count size = 0;
    Count tiles = 0;
  };
  /// In indices of the value's span.
  struct Totals {
    Count made = 0;
    Count most_present = 0;
    Count most_made = 0;
    Count first_present = 0;
    /// The most in any tile but the first.
    Count later_present = 0;
    Count later_made = 0;
    Count most_kept = 0;   ///< from the tile before
    Count busy_tiles = 0;  ///< in which something is made
  };
  /// The windows of some tiles of a run. One serves all the loops that a search makes.
  struct Workspace {
    explicit Workspace(std::size_t values)
        : first(values), second(values), last(values), probe(values), beyond(values) {}

    List<Window> first, second, last, probe, beyond;
  };

  /// `reach` must outlive it.
  TiledLoop(const LoopReach& reach, Count tile, bool keeps_halos, Workspace& space);

  int loop() const { return loop_; }
  Count tile() const { return tile_; }
  Count tiles() const { return tiles_; }
  bool keeps_halos() const { return keeps_halos_; }
  Interval interval(Count index) const {
    return {index * tile_, std::min((index + 1) * tile_, reach_->extent())};
  }
  /// The stage of a grouped conv whose channel groups a tile would straddle, if there is one.
  int straddled_stage() const { return straddled_stage_; }
  /// Of the host.
  std::size_t memory() const;

  /// The most that a group's tensors on chip take, of those that this loop fills or uses up, if it
  /// is the outermost.
  Bits kept_peak(const GroupGraph& group, List<Window>& scratch) const;

  /// Fills in the windows of the values that follow this loop.
  void windows(Count index, List<Window>& windows) const;
  const Totals& totals(int value) const { return totals_[value]; }
  /// Appends the sizes of what is made of a value, or of only its fresh parts; none is zero.
  void size_classes(int value, bool fresh_only, List<SizeClass>& classes) const;

 private:
  /// After so many runs, the next is probably short too.
  static constexpr std::size_t kUsualRuns = 8;

  /// One value's sizes of what is made, or of what is fresh, as links in `sizes_`.
  struct SizeList {
    int first = kNone;
    int last = kNone;
    int length = 0;
  };
  struct SizeLink {
    SizeClass sizes;
    int next = kNone;
  };

  /// Tiles, `stride_` apart, in which every window moves evenly and keeps its size.
  struct Run {
    Count start = 0;
    Count tiles = 0;
  };

  void add_runs(Count start, Workspace& space);
  bool continues(const Workspace& space, const List<Window>& later, Count distance) const;
  Count longest_run(Count start, bool likely_long, Workspace& space) const;
  void add_totals(Run run, const List<Window>& windows);
  void list_sizes() const;
  void add_size(int list, Count size, Count tiles) const;
  int find_straddled_stage(Count start, Count tiles, List<Window>& tile) const;

  const LoopReach* reach_;
  int loop_;
  Count tile_;
  Count tiles_;
  Count stride_ = 1;
  bool keeps_halos_;
  int straddled_stage_ = kNone;
  absl::InlinedVector<Run, kUsualRuns> runs_;
  List<Totals> totals_;
  // Most tilings lose before anyone asks for these, so they are made on demand.
  mutable List<SizeList> size_lists_;  ///< two for each value
  mutable List<SizeLink> sizes_;
};

}  // namespace cimsim
