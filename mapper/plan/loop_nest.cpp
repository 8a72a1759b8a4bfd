#include "mapper/plan/loop_nest.h"

namespace cimsim {

const TiledLoop& LoopNest::tiled(int loop, Count tile, bool keeps_halos) {
  return tiled_.try_emplace({loop, tile, keeps_halos}, *group_, loop, tile, keeps_halos)
      .first->second;
}

void LoopNest::set(const Schedule& schedule) {
  const Shape& full = group_->loop_extents;
  const int channels = group_->channel_loop;
  const bool splits_channels = schedule.tile[channels] < full[channels];
  const bool reduces_in_parts =
      schedule.reduction_tile > 0 && schedule.reduction_tile < group_->reduction_extent;

  PerAxis<int> order;
  if (splits_channels && schedule.channels_outermost) order.push_back(channels);
  for (int loop = 0; loop < full.rank(); ++loop) {
    if (loop != channels && schedule.tile[loop] < full[loop]) order.push_back(loop);
  }
  if (splits_channels && !schedule.channels_outermost) order.push_back(channels);

  loops_.clear();
  for (int depth = 0; depth < order.rank(); ++depth) {
    const bool rolls = schedule.keep_halos && !reduces_in_parts && depth == order.rank() - 1;
    loops_.push_back(&tiled(order[depth], schedule.tile[order[depth]], rolls));
  }
  if (reduces_in_parts) loops_.push_back(&tiled(kReductionLoop, schedule.reduction_tile, false));

  tile_count_ = 1;
  for (const TiledLoop* loop : loops_) tile_count_ = checked_mul(tile_count_, loop->tiles());
  for (int id = 0; id < extents_.count(); ++id) extents_[id] = measure(id);
}

LoopNest::Extent LoopNest::measure(int id) const {
  const GroupValue& value = group_->values[id];
  Extent extent{.most_held = 1, .most_made = 1, .total_made = 1};
  unsigned moving_axes = 0;
  Count repeats = 1;
  for (int depth = 0; depth < loops_.count(); ++depth) {
    const TiledLoop& loop = *loops_[depth];
    const int axis = value.axis_of(loop.loop());
    if (axis == kNone) {
      repeats *= loop.tiles();
      continue;
    }
    const TiledLoop::Totals& totals = loop.totals(id);
    moving_axes |= 1U << static_cast<unsigned>(axis);
    extent.depth = depth;
    extent.most_held *= totals.most_held;
    extent.most_made *= totals.most_made;
    extent.total_made = saturating_mul(extent.total_made, totals.made * repeats);
    extent.instances *= loop.tiles() * repeats;
    extent.rolls = loop.keeps_halos() && totals.overlaps;
    repeats = 1;
  }
  Count fixed = 1;
  for (int axis = 0; axis < value.span.rank(); ++axis) {
    if ((moving_axes >> static_cast<unsigned>(axis) & 1U) == 0) fixed *= value.span[axis].count;
  }
  extent.most_held *= fixed;
  extent.most_made *= fixed;
  extent.total_made = saturating_mul(extent.total_made, fixed);
  return extent;
}

OpId LoopNest::obstacle() const {
  for (const TiledLoop* loop : loops_) {
    if (loop->loop() == kReductionLoop) continue;
    if (group_->needs_whole[loop->loop()] != kNone) return group_->needs_whole[loop->loop()];
    if (loop->straddled_op() != kNone) return loop->straddled_op();
  }
  return kNone;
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

void LoopNest::tile_classes(int value, bool fresh_only, List<TileClass>& classes) const {
  const GroupValue& subject = group_->values[value];
  classes.assign(1, {extents(subject.span), 1});
  for (int depth = 0; depth <= extent(value).depth; ++depth) {
    const TiledLoop& loop = *loops_[depth];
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
