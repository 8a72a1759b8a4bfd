#include "mapper/tiling/loop_reach.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace cimsim {
namespace {

Count block_of(const AxisMap& map, Count index) {
  return map.divisor == 1 ? index : floor_div(index, map.divisor);
}

// The end of what the indices before `end` need.
inline Count reach_of(const AxisMap& map, Count end, Count extent) {
  if (end == 0) return 0;
  return std::clamp<Count>((block_of(map, (end - 1) * map.stride + map.last) + 1) * map.block, 0,
                           extent);
}

// The start of what the indices from `begin` on need.
Count start_of(const AxisMap& map, Count begin, Count extent) {
  return std::clamp<Count>(block_of(map, begin * map.stride + map.first) * map.block, 0, extent);
}

}  // namespace

LoopReach::LoopReach(const GroupGraph& group, int loop)
    : values_(group.values.size()),
      loop_(loop),
      extent_(loop == kReductionLoop ? group.reduction_extent : group.loop_extents[loop]) {
  followers_.reserve(group.values.size());
  demands_.reserve(group.values.size());
  if (loop == kReductionLoop) add_demands(group, group.values[group.stages.back().result]);
  reduction_demands_ = demands_.count();
  for (int id = group.values.count() - 1; id >= 0; --id) {
    const GroupValue& value = group.values[id];
    if (!value.follows(loop)) continue;
    add_demands(group, value);
    const bool in_block = value.moves_in_block(loop);
    const Count length = in_block ? value.reduced_block : value.shape[value.axis_of(loop)];

    followers_.push_back({.value = id,
                          .length = length,
                          .span = in_block ? Range{0, length} : value.span[value.axis_of(loop)],
                          .computed = value.origin == GroupValue::Origin::computed,
                          .unread = value.link_count == 0,
                          .end_of_demands = demands_.count()});
  }
  for (int index = 0; index < group.stages.count(); ++index) {
    const Stage& stage = group.stages[index];
    if (!stage.has_wide_groups()) continue;
    const Contraction& contraction = *stage.op->contraction;
    if (group.values[stage.result].axis_of(loop) != contraction.column_axis) continue;
    grouped_stages_.push_back(
        {index, stage.result, stage.shape[contraction.column_axis] / contraction.groups});
  }
}

void LoopReach::add_demands(const GroupGraph& group, const GroupValue& value) {
  for (const Link& link : value.sources) {
    const GroupValue& source = group.values[link.value];
    const int axis = source.axis_of(loop_);
    if (source.moves_in_block(loop_)) {
      demands_.push_back({link.value, source.reduced_block, AxisMap::follows(AxisMap::kReduction)});
    } else if (axis != kNone) {
      demands_.push_back({link.value, source.shape[axis], (*link.access)[axis]});
    }
  }
}

// Any period gives the same sums, so that a multiple of the shortest will do.
Count LoopReach::period() const {
  const auto times = [&](Count a, Count b) { return a > extent_ / b ? extent_ : a * b; };
  const auto common = [&](Count a, Count b) { return times(a, b / std::gcd(a, b)); };
  List<Count> periods(values_, 1);
  Count period = 1;
  int index = reduction_demands_;
  for (const Follower& follower : followers_) {
    Count& own = periods[follower.value];
    if (follower.unread) own = extent_ / std::gcd(extent_, follower.length);
    period = common(period, times(own, follower.span.step));
    for (; index < follower.end_of_demands; ++index) {
      const auto& [value, length, map] = demands_[index];
      periods[value] =
          common(periods[value], times(own, map.divisor / std::gcd(map.divisor, map.stride)));
    }
  }
  return period;
}

bool LoopReach::may_have_halos() const {
  std::vector<bool> is_demanded(values_);
  for (const auto& [value, length, map] : demands_) {
    const bool overlaps =
        map.last != map.first || map.stride < 1 || map.divisor != 1 || map.block != 1;
    if (overlaps || is_demanded[to_index(value)]) return true;
    is_demanded[to_index(value)] = true;
  }
  return false;
}

inline void LoopReach::widen_sources(int first, int end, Count begin, Window reach, Count extent,
                                     List<Window>& windows) const {
  for (int index = first; index < end; ++index) {
    const auto& [value, length, map] = demands_[index];
    Window& window = windows[value];
    if (begin < extent) window.begin = std::min(window.begin, start_of(map, begin, length));
    window.fresh = std::max(window.fresh, reach_of(map, reach.fresh, length));
    window.end = std::max(window.end, reach_of(map, reach.end, length));
  }
}

void LoopReach::find_windows(Interval tile, bool keeps_halos, List<Window>& windows) const {
  for (const Follower& follower : followers_) {
    windows[follower.value] = {std::numeric_limits<Count>::max(), 0, 0};
  }
  widen_sources(0, reduction_demands_, tile.begin, {tile.begin, tile.begin, tile.end}, extent_,
                windows);
  int first_demand = reduction_demands_;
  for (const Follower& follower : followers_) {
    const Count length = follower.length;
    Window& window = windows[follower.value];
    if (follower.unread) {
      // Results that nothing in the group reads advance in step with the last one.
      window.fresh = length == extent_ ? tile.begin : scale(tile.begin, length, extent_);
      window.end = length == extent_ ? tile.end : scale(tile.end, length, extent_);
    }
    if (follower.computed && tile.end == extent_) window.end = length;
    window.begin = std::min(window.begin, follower.computed ? window.fresh : window.end);
    widen_sources(first_demand, follower.end_of_demands,
                  follower.computed && keeps_halos ? window.fresh : window.begin, window, length,
                  windows);
    window.fresh = std::max(window.fresh, window.begin);
    first_demand = follower.end_of_demands;
  }
}

}  // namespace cimsim
