#include "mapper/tiling/loop_tilings.h"

#include <algorithm>

namespace cimsim {
namespace {

using KeyedLoop = std::pair<Count, const TiledLoop*>;

Count tiling_key(Count tile, bool keeps_halos) { return 2 * tile + (keeps_halos ? 1 : 0); }

}  // namespace

const TiledLoop* LoopTilings::find(Count tile, bool keeps_halos) const {
  const Count key = tiling_key(tile, keeps_halos);
  const auto place = std::ranges::lower_bound(by_key_, key, {}, &KeyedLoop::first);
  return place != by_key_.end() && place->first == key ? place->second : nullptr;
}

const TiledLoop& LoopTilings::add(Count tile, bool keeps_halos, TiledLoop::Workspace& space) {
  const Count key = tiling_key(tile, keeps_halos);
  const TiledLoop& made = tiled_.emplace_back(reach_, tile, keeps_halos, space);
  by_key_.emplace(std::ranges::lower_bound(by_key_, key, {}, &KeyedLoop::first), key, &made);
  return made;
}

std::shared_ptr<LoopTilings> TilingCache::tilings_of(const LoopReach& reach) {
  std::shared_ptr<LoopTilings>& known = tilings_[reach];
  if (!known) known = std::make_shared<LoopTilings>(reach);
  return known;
}

void TilingCache::count(const TiledLoop& added) {
  ++loops_measured_;
  memory_ += added.memory();
  if (memory_ <= most_memory_) return;
  tilings_.clear();
  memory_ = 0;
}

}  // namespace cimsim
