#include "mapper/plan/tiled_loop.h"

#include <algorithm>

namespace cimsim {
namespace {

// The first tile, those in the middle, and the last.
constexpr std::size_t kUsualRuns = 3;

}  // namespace

TiledLoop::TiledLoop(const LoopReach& reach, Count tile, bool keeps_halos, Workspace& space)
    : reach_(&reach),
      loop_(reach.loop()),
      tile_(tile),
      tiles_(ceil_div(reach.extent(), tile)),
      keeps_halos_(keeps_halos),
      totals_(reach.group().values.size()) {
  runs_.reserve(kUsualRuns * totals_.size());
  windows(0, space.first);
  for (Count start = 0; start < tiles_;) {
    const Count tiles = longest_run(start, space);
    add_run(tiles, space.first);
    // Within a run the size changes evenly, so that its peak is at one end.
    kept_peak_ = std::max({kept_peak_, kept_size(space.first, start > 0),
                           kept_size(tiles > 1 ? space.last : space.first, true)});
    start += tiles;
    std::swap(space.first, space.second);
  }
  straddled_op_ = find_straddled_op(space.probe);
}

void TiledLoop::windows(Count index, List<Window>& windows) const {
  windows.resize(totals_.size());
  reach_->find_windows(interval(index), keeps_halos_, windows);
}

// Windows never move backwards, and each edge's steps differ by at most one unless it is clipped.
// So an edge that has come as far as its first step predicts took that step every time.
bool TiledLoop::continues(const Workspace& space, const List<Window>& later, Count distance) const {
  return std::ranges::all_of(reach_->followers(), [&](const LoopReach::Follower& follower) {
    const Window& first = space.first[follower.value];
    const Window& reached = later[follower.value];
    const Count move = space.second[follower.value].end - first.end;
    const Count way = move * distance;
    return reached.begin == first.begin + way && reached.fresh == first.fresh + way &&
           reached.end == first.end + way &&
           (follower.span.step == 1 || move % follower.span.step == 0);
  });
}

// `space.first` has the windows of tile `start`. Afterwards `last` has those of the run's last
// tile, if that is another, and `second` those of the tile after the run.
Count TiledLoop::longest_run(Count start, Workspace& space) const {
  if (start + 1 == tiles_) return 1;
  windows(start + 1, space.second);
  if (!continues(space, space.second, 1)) return 1;

  space.last = space.second;
  Count good = 1;
  Count bad = tiles_ - start;
  for (int attempt = 0; bad - good > 1; ++attempt) {
    // Most runs end a tile or two before the loop does.
    const Count distance = attempt < 3 ? bad - 1 : good + (bad - good) / 2;
    windows(start + distance, space.probe);
    if (continues(space, space.probe, distance)) {
      good = distance;
      std::swap(space.last, space.probe);
    } else {
      bad = distance;
      std::swap(space.beyond, space.probe);
    }
  }
  std::swap(space.second, space.beyond);
  return good + 1;
}

void TiledLoop::add_run(Count tiles, const List<Window>& windows) {
  const int known = runs_.count();
  runs_.resize(runs_.size() + totals_.size());
  for (const LoopReach::Follower& follower : reach_->followers()) {
    const Window& window = windows[follower.value];
    const Count held = clip(follower.span, window.held()).count;
    const Count fresh = clip(follower.span, window.first_time()).count;
    const Count made = keeps_halos_ ? fresh : held;
    runs_[known + follower.value] = {tiles, made, fresh};
    Totals& totals = totals_[follower.value];
    totals.made += made * tiles;
    totals.fresh += fresh * tiles;
    totals.most_held = std::max(totals.most_held, held);
    totals.most_made = std::max(totals.most_made, made);
    totals.busy_tiles += made > 0 ? tiles : 0;
    totals.overlaps = totals.overlaps || held > fresh;
  }
}

// Results grow as inputs that nothing else needs are given back.
Bits TiledLoop::kept_size(const List<Window>& windows, bool any_released) const {
  Bits total;
  for (const LoopReach::Follower& follower : reach_->followers()) {
    if (follower.kept_slice == Bits(0)) continue;
    const Window& window = windows[follower.value];
    const Count released = any_released ? window.begin : 0;
    total += follower.kept_slice * (follower.dies ? follower.length - released : window.end);
  }
  return total;
}

void TiledLoop::size_classes(int value, bool fresh_only, List<SizeClass>& classes) const {
  const auto known = static_cast<std::ptrdiff_t>(classes.size());
  for (int index = value; index < runs_.count(); index += totals_.count()) {
    const RunSizes& run = runs_[index];
    const Count size = fresh_only ? run.fresh : run.made;
    if (size == 0) continue;
    const auto same = std::find_if(classes.begin() + known, classes.end(),
                                   [&](const SizeClass& other) { return other.size == size; });
    if (same == classes.end()) {
      classes.push_back({size, run.tiles});
    } else {
      same->tiles += run.tiles;
    }
  }
}

OpId TiledLoop::find_straddled_op(List<Window>& tile) const {
  for (const Stage* stage : reach_->grouped_stages()) {
    for (Count index = 0; index < tiles_; ++index) {
      windows(index, tile);
      if (!respects_groups(*stage, tile[stage->result].made(keeps_halos_))) {
        return stage->kernel->main;
      }
    }
  }
  return kNone;
}

bool respects_groups(const Stage& stage, Interval columns) {
  const Contraction& contraction = *stage.op->contraction;
  if (contraction.groups == 1 || columns.empty()) return true;
  const Count width = stage.shape[contraction.column_axis] / contraction.groups;
  return (columns.begin % width == 0 && columns.end % width == 0) ||
         columns.begin / width == (columns.end - 1) / width;
}

}  // namespace cimsim
