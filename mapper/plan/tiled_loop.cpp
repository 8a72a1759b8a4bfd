#include "mapper/plan/tiled_loop.h"

#include <algorithm>
#include <limits>

namespace cimsim {
namespace {

// The end of what the indices before `end` need.
Count reach_of(const AxisMap& map, Count end, Count extent) {
  if (end == 0) return 0;
  const Count last = (end - 1) * map.stride + map.last;
  const Count block = map.divisor == 1 ? last : floor_div(last, map.divisor);
  return std::clamp<Count>((block + 1) * map.block, 0, extent);
}

// The start of what the indices from `begin` on need.
Count start_of(const AxisMap& map, Count begin, Count extent) {
  const Count first = begin * map.stride + map.first;
  const Count block = map.divisor == 1 ? first : floor_div(first, map.divisor);
  return std::clamp<Count>(block * map.block, 0, extent);
}

}  // namespace

TiledLoop::TiledLoop(const GroupGraph& group, int loop, Count tile, bool keeps_halos)
    : group_(&group),
      loop_(loop),
      extent_(loop == kReductionLoop ? group.reduction_extent : group.loop_extents[loop]),
      tile_(tile),
      tiles_(ceil_div(extent_, tile)),
      keeps_halos_(keeps_halos),
      totals_(group.values.size()) {
  followers_.reserve(group.values.size());
  runs_.reserve(4);
  for (int id = group.values.count() - 1; id >= 0; --id) {
    if (group.values[id].follows(loop)) followers_.push_back(id);
  }
  for (Count start = 0; start < tiles_; start += runs_.back().tiles) {
    runs_.push_back(longest_run(start));
    add_totals(runs_.back());
    // Within a run the size changes evenly, so that its peak is at one end.
    kept_peak_ = std::max(
        {kept_peak_, kept_size(runs_.back().first, start > 0), kept_size(runs_.back().last, true)});
  }
  find_straddled_op();
}

Count TiledLoop::size(int value, Interval interval) const {
  const GroupValue& subject = group_->values[value];
  return clip(subject.span[subject.axis_of(loop_)], interval).count;
}

void TiledLoop::ask_sources(const GroupValue& value, Count begin, const Window& reach, Count extent,
                            List<Window>& windows) const {
  for (const Link& link : value.sources) {
    const GroupValue& source = group_->values[link.value];
    const int axis = source.axis_of(loop_);
    if (axis == kNone) continue;
    const AxisMap& map = (*link.access)[axis];
    const Count length = source.shape[axis];
    Window& window = windows[link.value];
    if (begin < extent) window.begin = std::min(window.begin, start_of(map, begin, length));
    window.fresh = std::max(window.fresh, reach_of(map, reach.fresh, length));
    window.end = std::max(window.end, reach_of(map, reach.end, length));
  }
}

void TiledLoop::windows(Count index, List<Window>& windows) const {
  windows.resize(group_->values.size());
  for (const int id : followers_) windows[id] = {std::numeric_limits<Count>::max(), 0, 0};
  const Interval own = interval(index);
  if (loop_ == kReductionLoop) {
    ask_sources(group_->values[group_->stages[0].result], own.begin,
                {own.begin, own.begin, own.end}, extent_, windows);
  }
  for (const int id : followers_) {
    const GroupValue& value = group_->values[id];
    const Count length = value.shape[value.axis_of(loop_)];
    const bool computed = value.origin == GroupValue::Origin::computed;
    Window& window = windows[id];
    if (value.link_count == 0) {
      // Results that nothing in the group reads advance in step with the last one.
      window.fresh = length == extent_ ? own.begin : scale(own.begin, length, extent_);
      window.end = length == extent_ ? own.end : scale(own.end, length, extent_);
    }
    if (computed && own.end == extent_) window.end = length;
    window.begin = std::min(window.begin, computed ? window.fresh : window.end);
    ask_sources(value, computed && keeps_halos_ ? window.fresh : window.begin, window, length,
                windows);
    window.fresh = std::max(window.fresh, window.begin);
  }
}

// Windows never move backwards, and each edge's steps differ by at most one unless it is clipped.
// So an edge that has come as far as its first step predicts took that step every time.
bool TiledLoop::continues(const List<Window>& first, const List<Window>& second,
                          const List<Window>& later, Count distance) const {
  return std::ranges::all_of(followers_, [&](int id) {
    const GroupValue& value = group_->values[id];
    const Count move = second[id].end - first[id].end;
    const Count way = move * distance;
    return move % value.span[value.axis_of(loop_)].step == 0 &&
           later[id].begin == first[id].begin + way && later[id].fresh == first[id].fresh + way &&
           later[id].end == first[id].end + way;
  });
}

TiledLoop::Run TiledLoop::longest_run(Count start) {
  Run run{.tiles = 1};
  windows(start, run.first);
  run.last = run.first;
  if (start + 1 == tiles_) return run;
  List<Window>& second = scratch_.first;
  windows(start + 1, second);
  if (!continues(run.first, second, second, 1)) return run;

  run.last = second;
  Count good = 1;
  Count bad = tiles_ - start;
  List<Window>& probe = scratch_.second;
  for (int attempt = 0; bad - good > 1; ++attempt) {
    // Most runs end a tile or two before the loop does.
    const Count distance = attempt < 3 ? bad - 1 : good + (bad - good) / 2;
    windows(start + distance, probe);
    if (continues(run.first, second, probe, distance)) {
      good = distance;
      std::swap(run.last, probe);
    } else {
      bad = distance;
    }
  }
  run.tiles = good + 1;
  return run;
}

void TiledLoop::add_totals(const Run& run) {
  for (const int id : followers_) {
    const Count held = size(id, run.first[id].held());
    const Count fresh = size(id, run.first[id].first_time());
    const Count made = keeps_halos_ ? fresh : held;
    Totals& totals = totals_[id];
    totals.made += made * run.tiles;
    totals.fresh += fresh * run.tiles;
    totals.most_held = std::max(totals.most_held, held);
    totals.most_made = std::max(totals.most_made, made);
    totals.busy_tiles += made > 0 ? run.tiles : 0;
    totals.overlaps = totals.overlaps || held > fresh;
  }
}

// Results grow as inputs that nothing else needs are given back.
Bits TiledLoop::kept_size(const List<Window>& windows, bool any_released) const {
  Bits total;
  for (const int id : followers_) {
    const GroupValue& value = group_->values[id];
    if (!value.on_chip || (!value.dies && value.producer == kNone)) continue;
    const Count length = value.shape[value.axis_of(loop_)];
    const Count released = any_released ? windows[id].begin : 0;
    const Count present = value.dies ? length - released : windows[id].end;
    total += Bits(elements(value.shape) / length * present * value.bits);
  }
  return total;
}

void TiledLoop::size_classes(int value, bool fresh_only, List<SizeClass>& classes) const {
  const auto known = static_cast<std::ptrdiff_t>(classes.size());
  for (const Run& run : runs_) {
    const Count made = size(value, run.first[value].made(keeps_halos_ || fresh_only));
    if (made == 0) continue;
    const auto same = std::find_if(classes.begin() + known, classes.end(),
                                   [&](const SizeClass& other) { return other.size == made; });
    if (same == classes.end()) {
      classes.push_back({made, run.tiles});
    } else {
      same->tiles += run.tiles;
    }
  }
}

void TiledLoop::find_straddled_op() {
  List<Window> tile;
  for (const Stage& stage : group_->stages) {
    if (!stage.is_contraction()) continue;
    const Contraction& contraction = *stage.op->contraction;
    if (contraction.groups == 1 || stage.shape[contraction.column_axis] == contraction.groups ||
        group_->values[stage.result].axis_of(loop_) != contraction.column_axis) {
      continue;
    }
    for (Count index = 0; index < tiles_; ++index) {
      windows(index, tile);
      if (!respects_groups(stage, tile[stage.result].made(keeps_halos_))) {
        straddled_op_ = stage.kernel->main;
        return;
      }
    }
  }
}

bool respects_groups(const Stage& stage, Interval columns) {
  const Contraction& contraction = *stage.op->contraction;
  if (contraction.groups == 1 || columns.empty()) return true;
  const Count width = stage.shape[contraction.column_axis] / contraction.groups;
  return (columns.begin % width == 0 && columns.end % width == 0) ||
         columns.begin / width == (columns.end - 1) / width;
}

}  // namespace cimsim
