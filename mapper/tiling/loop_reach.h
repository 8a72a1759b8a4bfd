#pragma once

#include "mapper/group/group_graph.h"

namespace cimsim {

/// Where a value stands, on the axis that a loop moves over, during one tile.
struct Window {
  Count begin = 0;
  Count fresh = 0;  ///< from here on, no earlier tile has had it
  Count end = 0;

  /// What must be in the SRAM.
  Interval present() const { return {begin, end}; }
  Interval first_time() const { return {fresh, end}; }
  /// What is loaded or computed for this tile.
  Interval made(bool keeps_halos) const { return keeps_halos ? first_time() : present(); }
};

/// Finds what a tile of one loop needs of a group's values, whatever the tile size. If the last
/// 3×3 conv computes rows 8 to 15, its input's window is rows 7 to 16, and that of a 3×3 conv
/// before it is rows 6 to 17. So windows are worked out backwards from the last result.
///
/// A computed value's windows cover it without gaps, so every operator computes all of its result.
/// It keeps nothing of the group but numbers, so equal ones serve each other's groups.
class LoopReach {
 public:
  /// A value that the loop moves over, with its sizes on that axis.
  struct Follower {
    int value = kNone;
    Count length = 0;
    Range span;
    bool computed = false;
    bool unread = false;     ///< within the group
    int end_of_demands = 0;  ///< its demands on its sources end here, in `demands_`

    friend bool operator==(const Follower&, const Follower&) = default;
  };
  /// A grouped conv whose channel groups a tile could straddle.
  struct GroupedStage {
    int index = kNone;
    int result = kNone;
    Count width = 0;  ///< the columns of one group

    friend bool operator==(const GroupedStage&, const GroupedStage&) = default;
  };

  LoopReach(const GroupGraph& group, int loop);

  /// How many the group has.
  std::size_t values() const { return values_; }
  int loop() const { return loop_; }
  Count extent() const { return extent_; }
  /// From the last result back to the inputs.
  const List<Follower>& followers() const { return followers_; }
  const List<GroupedStage>& grouped_stages() const { return grouped_stages_; }

  /// Tiles that are this many indices apart are alike, away from the edges. It is 1 unless
  /// something is scaled up or strided, and the extent if nothing repeats.
  Count period() const;
  /// False if no tile of any size needs an index that an earlier one has had.
  bool may_have_halos() const;
  /// Fills in the followers' places in `windows`, which has one for each value.
  void find_windows(Interval tile, bool keeps_halos, List<Window>& windows) const;

  friend bool operator==(const LoopReach&, const LoopReach&) = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const LoopReach& reach) {
    for (const Follower& follower : reach.followers_) {
      hash = Hash::combine(std::move(hash), follower.value, follower.length);
    }
    return Hash::combine(std::move(hash), reach.loop_, reach.values_);
  }

 private:
  /// A follower's region function towards a source that follows too.
  struct Demand {
    int value = kNone;
    Count length = 0;
    AxisMap map;

    friend bool operator==(const Demand&, const Demand&) = default;
  };

  void add_demands(const GroupGraph& group, const GroupValue& value);
  void widen_sources(int first, int end, Count begin, Window reach, Count extent,
                     List<Window>& windows) const;

  std::size_t values_;
  int loop_;
  Count extent_;
  List<Follower> followers_;
  List<Demand> demands_;  ///< those of the reduction, then each follower's
  int reduction_demands_ = 0;
  List<GroupedStage> grouped_stages_;
};

}  // namespace cimsim
