#include "mapper/tiling/tiled_loop.h"

#include <algorithm>
#include <numeric>

namespace cimsim {
namespace {

// Fewer tiles than this are quick to take one by one, even if no two neighbours are alike.
constexpr Count kManyTiles = 1024;
// Summing by the period pays only if the loop has at least this many periods.
constexpr Count kFewestPeriods = 4;
// Most long runs end a tile or two before the loop does, so those ends are tried before bisecting.
constexpr int kTriesAtTheEnd = 3;

// Made and fresh, in the first tile, the last and those between.
constexpr std::size_t kUsualSizes = 6;
// Where a wide halo meets an edge, each tile has a size of its own. A size may then stand twice.
constexpr int kLongestSearchedList = 128;

int list_of(int value, bool fresh_only) { return 2 * value + (fresh_only ? 1 : 0); }

// Macros can take whole groups of columns, or part of one.
bool respects_groups(Count width, Interval columns) {
  return columns.empty() || (columns.begin % width == 0 && columns.end % width == 0) ||
         columns.begin / width == (columns.end - 1) / width;
}

}  // namespace

TiledLoop::TiledLoop(const LoopReach& reach, Count tile, bool keeps_halos, Workspace& space)
    : reach_(&reach),
      loop_(reach.loop()),
      tile_(tile),
      tiles_(ceil_div(reach.extent(), tile)),
      keeps_halos_(keeps_halos),
      totals_(reach.values()) {
  if (tiles_ > kManyTiles) {
    const Count period = reach.period();
    const Count stride = period / std::gcd(period, tile);
    if (stride < tiles_ / kFewestPeriods) stride_ = stride;
  }
  for (Count start = 0; start < stride_; ++start) add_runs(start, space);
}

void TiledLoop::add_runs(Count start, Workspace& space) {
  windows(start, space.first);
  for (std::size_t runs = 0; start < tiles_; ++runs) {
    const Count tiles = longest_run(start, runs < kUsualRuns, space);
    add_totals(runs_.emplace_back(Run{start, tiles}), space.first);
    if (straddled_stage_ == kNone)
      straddled_stage_ = find_straddled_stage(start, tiles, space.probe);
    start += tiles * stride_;
    std::swap(space.first, space.second);
  }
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
Count TiledLoop::longest_run(Count start, bool likely_long, Workspace& space) const {
  if (start + stride_ >= tiles_) return 1;
  windows(start + stride_, space.second);
  if (!continues(space, space.second, 1)) return 1;

  space.last = space.second;
  Count good = 1;
  Count bad = ceil_div(tiles_ - start, stride_);
  for (int attempt = 0; bad - good > 1; ++attempt) {
    Count distance = good + (bad - good) / 2;
    if (!likely_long) distance = std::min(distance, 2 * good);
    if (likely_long && attempt < kTriesAtTheEnd) distance = bad - 1;
    windows(start + distance * stride_, space.probe);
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

inline void TiledLoop::add_size(int list, Count size, Count tiles) const {
  if (size == 0) return;
  SizeList& own = size_lists_[list];
  for (int link = own.length > kLongestSearchedList ? own.last : own.first; link != kNone;
       link = sizes_[link].next) {
    if (sizes_[link].sizes.size != size) continue;
    sizes_[link].sizes.tiles += tiles;
    return;
  }
  (own.first == kNone ? own.first : sizes_[own.last].next) = sizes_.count();
  own.last = sizes_.count();
  ++own.length;
  sizes_.emplace_back().sizes = {size, tiles};
}

void TiledLoop::list_sizes() const {
  size_lists_.resize(2 * totals_.size());
  sizes_.reserve(kUsualSizes * reach_->followers().size());
  List<Window> first;
  for (const auto& [start, tiles] : runs_) {
    windows(start, first);
    for (const LoopReach::Follower& follower : reach_->followers()) {
      const Window& window = first[follower.value];
      add_size(list_of(follower.value, false), clip(follower.span, window.made(keeps_halos_)).count,
               tiles);
      add_size(list_of(follower.value, true), clip(follower.span, window.first_time()).count,
               tiles);
    }
  }
  sizes_.shrink_to_fit();
}

void TiledLoop::add_totals(Run run, const List<Window>& windows) {
  const auto [start, tiles] = run;
  for (const LoopReach::Follower& follower : reach_->followers()) {
    const Window& window = windows[follower.value];
    const Count present = clip(follower.span, window.present()).count;
    const Count fresh = clip(follower.span, window.first_time()).count;
    const Count made = keeps_halos_ ? fresh : present;
    Totals& totals = totals_[follower.value];
    totals.made += made * tiles;
    totals.most_present = std::max(totals.most_present, present);
    totals.most_made = std::max(totals.most_made, made);
    totals.busy_tiles += made > 0 ? tiles : 0;
    totals.most_kept = std::max(totals.most_kept, present - fresh);
    if (start == 0) totals.first_present = present;
    if (start == 0 && tiles == 1) continue;
    totals.later_present = std::max(totals.later_present, present);
    totals.later_made = std::max(totals.later_made, made);
  }
}

// Results grow as inputs that nothing else needs are given back. Within a run their sum changes
// evenly, so that its peak is at one end.
Bits TiledLoop::kept_peak(const GroupGraph& group, List<Window>& scratch) const {
  const auto size_at = [&](bool any_released) {
    Bits total;
    for (const LoopReach::Follower& follower : reach_->followers()) {
      const GroupValue& value = group.values[follower.value];
      if (!value.on_chip || (!value.dies && value.producer == kNone)) continue;
      const Window& window = scratch[follower.value];
      const Count released = any_released ? window.begin : 0;
      total += Bits(elements(value.shape) / follower.length * value.bits) *
               (value.dies ? follower.length - released : window.end);
    }
    return total;
  };
  Bits peak;
  for (const auto& [start, tiles] : runs_) {
    windows(start, scratch);
    peak = std::max(peak, size_at(start > 0));
    if (tiles == 1) continue;
    windows(start + (tiles - 1) * stride_, scratch);
    peak = std::max(peak, size_at(true));
  }
  return peak;
}

void TiledLoop::size_classes(int value, bool fresh_only, List<SizeClass>& classes) const {
  if (size_lists_.empty()) list_sizes();
  for (int link = size_lists_[list_of(value, fresh_only)].first; link != kNone;
       link = sizes_[link].next) {
    classes.push_back(sizes_[link].sizes);
  }
}

// Within a run, a tile's place among the groups comes round again after a group's width of tiles.
int TiledLoop::find_straddled_stage(Count start, Count tiles, List<Window>& tile) const {
  for (const LoopReach::GroupedStage& stage : reach_->grouped_stages()) {
    for (Count index = 0; index < std::min(tiles, stage.width); ++index) {
      windows(start + index * stride_, tile);
      if (!respects_groups(stage.width, tile[stage.result].made(keeps_halos_))) return stage.index;
    }
  }
  return kNone;
}

std::size_t TiledLoop::memory() const {
  return sizeof(TiledLoop) + runs_.size() * sizeof(Run) +
         totals_.size() * (sizeof(Totals) + 2 * sizeof(SizeList) + sizeof(SizeLink));
}

}  // namespace cimsim
