#include "mapper/tiling/loop_nest.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "mapper/tiling/loop_tilings.h"

namespace cimsim {

namespace {

// Each is visited to find what it sees. A tiling with more could never win anyway.
constexpr Count kMostMaskedTiles = 20'000;

}  // namespace

LoopNest::LoopNest(const GroupGraph& group, TilingCache* cache)
    : group_(&group),
      cache_(cache),
      fixed_elements_(group.values.size()),
      extents_(group.values.size()) {}

LoopTilings& LoopNest::tilings_of(int loop) {
  std::shared_ptr<LoopTilings>& tilings = tilings_[static_cast<std::size_t>(loop)];
  if (!tilings) {
    LoopReach reach(*group_, loop);
    tilings = cache_ != nullptr ? cache_->tilings_of(reach)
                                : std::make_shared<LoopTilings>(std::move(reach));
  }
  return *tilings;
}

const TiledLoop& LoopNest::tiled(int loop, Count tile, bool keeps_halos) {
  LoopTilings& tilings = tilings_of(loop);
  if (const TiledLoop* known = tilings.find(tile, keeps_halos)) return *known;
  if (!workspace_) workspace_.emplace(group_->values.size());
  const TiledLoop& made = tilings.add(tile, keeps_halos, *workspace_);
  if (cache_ != nullptr) cache_->count(made);
  return made;
}

// Of the loops over the result's axes.
PerAxis<int> LoopNest::order_of(const Schedule& schedule) const {
  const Shape& full = group_->loop_extents;
  const int channels = group_->channel_loop;
  const bool splits_channels = schedule.tile[channels] < full[channels];
  PerAxis<int> order;
  if (splits_channels && schedule.channels_outermost) order.push_back(channels);
  for (int loop = 0; loop < full.rank(); ++loop) {
    if (loop != channels && schedule.tile[loop] < full[loop]) order.push_back(loop);
  }
  if (splits_channels && !schedule.channels_outermost) order.push_back(channels);
  return order;
}

bool LoopNest::may_keep_halos(const Schedule& schedule) {
  const PerAxis<int> order = order_of(schedule);
  return order.rank() > 0 && tilings_of(order[order.rank() - 1]).may_have_halos();
}

void LoopNest::set(const Schedule& schedule) {
  ++version_;
  const bool reduces_in_parts =
      schedule.reduction_tile > 0 && schedule.reduction_tile < group_->reduction_extent;
  const PerAxis<int> order = order_of(schedule);
  loops_.clear();
  for (int depth = 0; depth < order.rank(); ++depth) {
    const bool rolls = schedule.keep_halos && !reduces_in_parts && depth == order.rank() - 1;
    loops_.push_back(&tiled(order[depth], schedule.tile[order[depth]], rolls));
  }
  if (reduces_in_parts) loops_.push_back(&tiled(kReductionLoop, schedule.reduction_tile, false));

  tile_count_ = 1;
  unsigned loop_set = 0;
  for (const TiledLoop* loop : loops_) {
    tile_count_ = checked_mul(tile_count_, loop->tiles());
    loop_set |= 1U << static_cast<unsigned>(loop->loop());
  }
  if (std::exchange(loop_set_, loop_set) != loop_set) measure_fixed_axes();
  for (int id = 0; id < extents_.count(); ++id) extents_[id] = measure(id);
  visible_ = nullptr;
  if (group_->mask && reduces_in_parts) skip_hidden_blocks();
}

void LoopNest::skip_hidden_blocks() {
  const auto found = std::ranges::find(loops_, group_->query_loop, &TiledLoop::loop);
  if (found == loops_.end()) return;
  const TiledLoop& queries = **found;
  const TiledLoop& keys = *loops_.back();
  if (queries.tiles() + keys.tiles() > kMostMaskedTiles) return;
  visible_ = &visible_by_tiles_.try_emplace({queries.tile(), keys.tile()}, *group_, queries, keys)
                  .first->second;
  tile_count_ = tile_count_ / queries.tiles() / keys.tiles() * visible_->pairs();
  for (int id = 0; id < extents_.count(); ++id) {
    const GroupValue& value = group_->values[id];
    if (!value.follows(kReductionLoop)) continue;
    Count made = 0;
    for (const VisibleBlocks::SizeClass& each : visible_->classes(id))
      made += each.queries * each.keys * each.pairs;
    for (const TiledLoop* loop : loops_) {
      if (loop == &queries || loop == &keys) continue;
      made =
          saturating_mul(made, value.follows(loop->loop()) ? loop->totals(id).made : loop->tiles());
    }
    extents_[id].total_made = saturating_mul(made, fixed_elements_[id]);
    extents_[id].instances = tile_count_;
  }
}

Count LoopNest::visited_tiles(int depth) const {
  if (visible_ == nullptr || depth < innermost()) return loops_[depth]->tiles();
  const Count queries = visible_->query_loop().tiles();
  return (visible_->pairs() + queries / 2) / queries;
}

void LoopNest::measure_fixed_axes() {
  for (int id = 0; id < fixed_elements_.count(); ++id) {
    const GroupValue& value = group_->values[id];
    unsigned moving_axes = 0;
    for (const TiledLoop* loop : loops_) {
      const int axis = value.axis_of(loop->loop());
      if (axis != kNone) moving_axes |= 1U << static_cast<unsigned>(axis);
    }
    Count& fixed = fixed_elements_[id] = 1;
    for (int axis = 0; axis < value.span.rank(); ++axis) {
      if ((moving_axes >> static_cast<unsigned>(axis) & 1U) == 0) fixed *= value.span[axis].count;
    }
  }
}

inline LoopNest::Extent LoopNest::measure(int id) const {
  const GroupValue& value = group_->values[id];
  const Count fixed = fixed_elements_[id];
  Extent extent{.most_present = fixed, .most_made = fixed, .total_made = fixed};
  Count tiles = 1;
  Count repeats = 1;  // the tiles of the loops since the last one that it follows
  int depth = 0;
  for (const TiledLoop* loop : loops_) {
    tiles *= loop->tiles();
    if (value.follows(loop->loop())) {
      const TiledLoop::Totals& totals = loop->totals(id);
      if (value.moves_in_block(loop->loop())) {
        for (Count* size : {&extent.most_present, &extent.most_made, &extent.total_made})
          *size = ceil_div(*size, value.reduced_block);
      }
      extent.depth = depth;
      extent.most_present *= totals.most_present;
      extent.most_made *= totals.most_made;
      extent.total_made = saturating_mul(extent.total_made, totals.made * repeats);
      extent.instances = tiles;
      extent.rolls = loop->keeps_halos() && totals.most_kept > 0;
      repeats = 1;
    } else {
      repeats *= loop->tiles();
    }
    ++depth;
  }
  return extent;
}

LoopNest::Course LoopNest::course(int value) const {
  const Extent& whole = extent(value);
  if (!keeps_halos() || whole.depth != innermost() || whole.most_present == 0)
    return {whole.most_present, whole.most_present, whole.most_made, 0};
  const TiledLoop::Totals& along = loops_.back()->totals(value);
  const Count across = whole.most_present / along.most_present;
  return {across * along.first_present, across * along.later_present, across * along.later_made,
          across * along.most_kept};
}

Bits LoopNest::kept_peak() const {
  const TiledLoop* outermost = loops_.front();
  for (const auto& [loop, peak] : kept_peaks_ | std::views::reverse) {
    if (loop == outermost) return peak;
  }
  return kept_peaks_.emplace_back(outermost, outermost->kept_peak(*group_, windows_)).second;
}

OpId LoopNest::obstacle() const {
  for (const TiledLoop* loop : loops_) {
    if (loop->loop() == kReductionLoop) continue;
    if (group_->needs_whole[loop->loop()] != kNone) return group_->needs_whole[loop->loop()];
    if (const int stage = loop->straddled_stage(); stage != kNone)
      return group_->stages[stage].kernel->main;
  }
  return kNone;
}

bool LoopNest::reduces_several_blocks() const {
  const int input = group_->stages.back().operands.front().value;
  const Count block = group_->values[input].reduced_block;
  if (block == 0 || !splits_reduction()) return false;
  const auto channels = std::ranges::find(loops_, group_->channel_loop, &TiledLoop::loop);
  return channels == loops_.end() || (*channels)->totals(input).most_present > block;
}

bool LoopNest::moves_matrix(const Stage& stage, const TiledLoop& loop) const {
  if (loop.loop() == kReductionLoop) return true;
  const int axis = group_->values[stage.result].axis_of(loop.loop());
  return axis != kNone && stage.matrix_axes[axis];
}

int LoopNest::matrix_depth(const Stage& stage) const {
  int depth = innermost();
  while (depth >= 0 && !moves_matrix(stage, *loops_[depth])) --depth;
  return depth;
}

Shape LoopNest::largest(int value) const {
  const GroupValue& subject = group_->values[value];
  Shape shape = extents(subject.span);
  for (const TiledLoop* loop : loops_) {
    const int axis = subject.axis_of(loop->loop());
    if (axis != kNone) shape[axis] = loop->totals(value).most_made;
  }
  return shape;
}

void LoopNest::spread_over_visible_blocks(int value, List<TileClass>& classes) const {
  const GroupValue& subject = group_->values[value];
  Shape shape = extents(subject.span);
  classes.clear();
  for (const VisibleBlocks::SizeClass& each : visible_->classes(value)) {
    if (subject.follows(group_->query_loop))
      shape[subject.axis_of(group_->query_loop)] = each.queries;
    shape[subject.axis_of(kReductionLoop)] = each.keys;
    classes.push_back({shape, each.pairs});
  }
}

void LoopNest::tile_classes(int value, bool fresh_only, List<TileClass>& classes) const {
  const GroupValue& subject = group_->values[value];
  classes.assign(1, {extents(subject.span), 1});
  const bool is_masked = visible_ != nullptr && !fresh_only && subject.follows(kReductionLoop);
  if (is_masked) spread_over_visible_blocks(value, classes);
  for (int depth = 0; depth <= extent(value).depth; ++depth) {
    const TiledLoop& loop = *loops_[depth];
    if (is_masked && (loop.loop() == kReductionLoop || loop.loop() == group_->query_loop)) continue;
    const int axis = subject.axis_of(loop.loop());
    if (axis == kNone) {
      for (TileClass& tile : classes) tile.tiles *= fresh_only ? 1 : loop.tiles();
      continue;
    }
    sizes_.clear();
    loop.size_classes(value, fresh_only, sizes_);
    const int known = classes.count();
    classes.resize(classes.size() * sizes_.size());
    for (int i = classes.count() - 1; i >= 0; --i) {
      classes[i] = classes[i % known];
      classes[i].extents[axis] = sizes_[i / known].size;
      classes[i].tiles *= sizes_[i / known].tiles;
    }
  }
}

}  // namespace cimsim
