#include "mapper/lower/tile_walk.h"

namespace cimsim {

Tile::Tile(const LoopNest& nest)
    : nest_(&nest),
      indices_(nest.loops().size(), 0),
      windows_(nest.loops().size()),
      buffers_(nest.group().values.size(), kNone) {
  if (const VisibleBlocks* visible = nest.visible_blocks()) {
    query_depth_ = static_cast<int>(std::ranges::find(nest.loops(), &visible->query_loop()) -
                                    nest.loops().begin());
  }
  settle();
}

Interval Tile::visited(int depth) const {
  if (query_depth_ == kNone || depth < nest_->innermost())
    return {0, nest_->loops()[depth]->tiles()};
  return nest_->visible_blocks()->of(indices_[query_depth_]);
}

bool Tile::sees_new_keys(int depth) const {
  return depth == query_depth_ &&
         indices_.back() >= nest_->visible_blocks()->of(indices_[depth] - 1).end;
}

void Tile::settle() {
  next_change_ = kNone;
  for (int depth = 0; depth < indices_.count(); ++depth) {
    const TiledLoop& loop = *nest_->loops()[depth];
    if (depth >= changed_) loop.windows(indices_[depth], windows_[depth]);
    if (indices_[depth] + 1 < visited(depth).end) next_change_ = depth;
  }
}

Tile Tile::next() const {
  Tile tile = *this;
  ++tile.number_;
  tile.changed_ = next_change_;
  ++tile.indices_[next_change_];
  for (int depth = next_change_ + 1; depth < indices_.count(); ++depth)
    tile.indices_[depth] = tile.visited(depth).begin;
  tile.settle();
  return tile;
}

template <class Choose>
Box Tile::box(int value, const Choose& choose) const {
  const GroupValue& subject = nest_->group().values[value];
  Box box = bounds(subject.span);
  for (int depth = 0; depth < indices_.count(); ++depth) {
    const TiledLoop& loop = *nest_->loops()[depth];
    const int axis = subject.axis_of(loop.loop());
    if (axis == kNone) continue;
    const Interval chosen = choose(loop, windows_[depth][value]);
    const Count origin = subject.moves_in_block(loop.loop()) ? box[axis].begin : 0;
    box[axis] = intersect(box[axis], {origin + chosen.begin, origin + chosen.end});
  }
  return box;
}

Box Tile::made(int value) const {
  return box(value, [](const TiledLoop& loop, const Window& window) {
    return window.made(loop.keeps_halos());
  });
}

Box Tile::fresh(int value) const {
  return box(value, [](const TiledLoop&, const Window& window) { return window.first_time(); });
}

bool Tile::repeats(int value) const {
  const GroupValue& subject = nest_->group().values[value];
  for (int depth = 0; depth < nest_->extent(value).depth; ++depth) {
    if (indices_[depth] == 0 || subject.follows(nest_->loops()[depth]->loop())) continue;
    if (!subject.follows(kReductionLoop) || !sees_new_keys(depth)) return true;
  }
  return false;
}

Box Tile::behind(int value, int depth) const {
  const GroupValue& subject = nest_->group().values[value];
  Box box = bounds(subject.span);
  box[subject.axis_of(nest_->loops()[depth]->loop())].end = windows_[depth][value].begin;
  return box;
}

Interval Tile::reduction(const Stage& stage) const {
  if (!nest_->splits_reduction_of(stage)) return {0, stage.op->reduction_extent};
  return nest_->loops().back()->interval(indices_.back());
}

bool Tile::first_use_of_matrices(const Stage& stage) const {
  const GroupValue& result = nest_->group().values[stage.result];
  for (int depth = 0; depth < indices_.count(); ++depth) {
    const TiledLoop& loop = *nest_->loops()[depth];
    if (indices_[depth] == 0 || nest_->moves_matrix(stage, loop) || sees_new_keys(depth)) continue;
    if (!result.follows(loop.loop()) || windows_[depth][stage.result].fresh > 0) return false;
  }
  return true;
}

}  // namespace cimsim
