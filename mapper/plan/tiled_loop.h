#pragma once

#include "mapper/plan/group_graph.h"

namespace cimsim {

/// Where a value stands, on the axis that a loop moves over, during one tile.
struct Window {
  Count begin = 0;
  Count fresh = 0;  ///< from here on, no earlier tile has had it
  Count end = 0;

  /// What must be in the SRAM.
  Interval held() const { return {begin, end}; }
  Interval first_time() const { return {fresh, end}; }
  /// What is loaded or computed for this tile.
  Interval made(bool keeps_halos) const { return keeps_halos ? first_time() : held(); }
};

/// One loop of a group with a tile size: the windows of every value in every tile, and their sums.
/// Regions are worked out backwards from the last result. A computed value's windows cover it
/// without gaps, so that every operator computes all of its result.
class TiledLoop {
 public:
  /// Consecutive tiles in which every window moves by the same distance and keeps its size.
  struct Run {
    Count tiles = 0;
    List<Window> first;
    List<Window> last;
  };
  /// Tiles in which a value has this many indices.
  struct SizeClass {
    Count size = 0;
    Count tiles = 0;
  };
  /// In indices of the value's span.
  struct Totals {
    Count made = 0;
    Count fresh = 0;
    Count most_held = 0;
    Count most_made = 0;
    Count busy_tiles = 0;   ///< in which something is made
    bool overlaps = false;  ///< some tile holds what an earlier one made
  };

  TiledLoop(const GroupGraph& group, int loop, Count tile, bool keeps_halos);

  int loop() const { return loop_; }
  Count tile() const { return tile_; }
  Count tiles() const { return tiles_; }
  bool keeps_halos() const { return keeps_halos_; }
  Interval interval(Count index) const {
    return {index * tile_, std::min((index + 1) * tile_, extent_)};
  }
  /// A grouped conv whose channel groups a tile would straddle, if there is one.
  OpId straddled_op() const { return straddled_op_; }

  /// The most that the tensors on chip take, of those that this loop fills or uses up, if it is the
  /// outermost.
  Bits kept_peak() const { return kept_peak_; }

  /// Fills in the windows of the values that follow this loop.
  void windows(Count index, List<Window>& windows) const;
  const List<Run>& runs() const { return runs_; }
  const Totals& totals(int value) const { return totals_[value]; }
  /// Appends the sizes of what is made of a value, or of only its fresh parts; none is zero.
  void size_classes(int value, bool fresh_only, List<SizeClass>& classes) const;

 private:
  Count size(int value, Interval interval) const;
  void ask_sources(const GroupValue& value, Count begin, const Window& reach, Count extent,
                   List<Window>& windows) const;
  bool continues(const List<Window>& first, const List<Window>& second, const List<Window>& later,
                 Count distance) const;
  Run longest_run(Count start);
  void add_totals(const Run& run);
  Bits kept_size(const List<Window>& windows, bool any_released) const;
  void find_straddled_op();

  const GroupGraph* group_;
  int loop_;
  Count extent_;
  Count tile_;
  Count tiles_;
  bool keeps_halos_;
  OpId straddled_op_ = kNone;
  Bits kept_peak_;
  List<int> followers_;  ///< values, last first
  List<Run> runs_;
  List<Totals> totals_;
  std::pair<List<Window>, List<Window>> scratch_;
};

/// Whether macros can take these columns of a contraction: whole groups, or part of one.
bool respects_groups(const Stage& stage, Interval columns);

}  // namespace cimsim
