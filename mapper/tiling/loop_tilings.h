#pragma once

#include <absl/container/node_hash_map.h>

#include <deque>
#include <memory>

#include "mapper/tiling/tiled_loop.h"

namespace cimsim {

/// One loop with each tile size that has been asked for, since a search asks for each many times.
class LoopTilings {
 public:
  explicit LoopTilings(LoopReach reach)
      : reach_(std::move(reach)), may_have_halos_(reach_.may_have_halos()) {}
  LoopTilings(const LoopTilings&) = delete;
  LoopTilings& operator=(const LoopTilings&) = delete;

  bool may_have_halos() const { return may_have_halos_; }
  /// Null if it has not been added.
  const TiledLoop* find(Count tile, bool keeps_halos) const;
  const TiledLoop& add(Count tile, bool keeps_halos, TiledLoop::Workspace& space);

 private:
  LoopReach reach_;
  bool may_have_halos_;
  std::deque<TiledLoop> tiled_;
  std::vector<std::pair<Count, const TiledLoop*>> by_key_;  ///< rising
};

/// A search asks about one group with each of its boundaries in turn, and this holds its tilings.
inline constexpr std::size_t kRecentTilingMemory = std::size_t{2} << 20U;

/// The tilings of the loops of many groups. They depend on no chip, so searches can share them.
class TilingCache {
 public:
  explicit TilingCache(std::size_t most_memory) : most_memory_(most_memory) {}

  /// They stay good when the cache forgets them.
  std::shared_ptr<LoopTilings> tilings_of(const LoopReach& reach);
  /// Counts a loop that was added to one of those. The cache forgets all when they take too much.
  void count(const TiledLoop& added);
  Count loops_measured() const { return loops_measured_; }

 private:
  absl::node_hash_map<LoopReach, std::shared_ptr<LoopTilings>> tilings_;
  std::size_t most_memory_;
  std::size_t memory_ = 0;
  Count loops_measured_ = 0;
};

}  // namespace cimsim
